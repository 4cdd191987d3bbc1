extends Node2D
## Plays a mesh that Flipwire exported, with its pivot at this node's origin. It starts on the
## first clip, and needs Godot 4.2 or later. Each export rewrites this file.

## A marker has been crossed.
signal marker(marker_name: String)
## The clip has played out, with nothing queued.
signal played_out

const Canvas := preload("flipwire_mesh_canvas.gd")
const Data := preload("flipwire_mesh_data.gd")
# gdlint:ignore = constant-name
const Field := Data.Field
const TRIANGLES: PackedInt32Array = [0, 1, 2, 0, 2, 3]

## Each file is read once, however many nodes play it.
static var _loaded: Dictionary = {}

@export_file("*.flipmesh") var file: String:
	set = _open
## 1 is normal, and below 0 plays backwards.
@export var speed := 1.0
@export var paused := false

var data: Data
var clip: Data.Clip
## Seconds into the clip. Change it with seek().
var time := 0.0
## Whether the clip repeats. play() sets it as the clip was made.
var loop := false
var finished := false
## From 0 to 1. Setting it pauses, and the markers on the way are heard.
var progress: float:
	get:
		return time / clip.duration if clip and clip.duration > 0 else 0.0
	set(share):
		paused = true
		finished = false
		if clip:
			_travel(clampf(share, 0, 1) * clip.duration)

## Whether the markers at this very instant are still to be heard.
var _is_fresh := true
## Whether it has come round and not moved since, so that turning back crosses nothing.
var _has_wrapped := false
## Counts jumps, to notice one that a marker's handler makes.
var _jumps := 0
var _queue: Array[Data.Clip] = []
var _replaced: Dictionary = {}
var _batches: Array[Batch] = []
var _canvas := Canvas.new(self)


class Batch:
	var texture: Texture2D
	var blend: Data.Blend
	var vertex_count: int
	var points: PackedVector2Array
	var uvs: PackedVector2Array
	var colors: PackedColorArray
	var indices: PackedInt32Array

	func resize(vertices: int) -> void:
		points.resize(vertices)
		uvs.resize(vertices)
		colors.resize(vertices)
		var known := indices.size()
		indices.resize((vertices >> 2) * 6)
		for at in range(known, indices.size()):
			indices[at] = 4 * floori(at / 6.0) + TRIANGLES[at % 6]


func _process(delta: float) -> void:
	advance(delta)


func _draw() -> void:
	_canvas.clear(data != null and data.pixel_art)
	for index in pose():
		var batch := _batches[index]
		for item in _canvas.items_for(batch.blend):
			RenderingServer.canvas_item_add_triangle_array(
				item,
				batch.indices,
				batch.points,
				batch.colors,
				batch.uvs,
				PackedInt32Array(),
				PackedFloat32Array(),
				batch.texture.get_rid()
			)


## Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
func play(clip_name: String) -> void:
	var found := data.find_clip(clip_name) if data else null
	if found:
		_start(found, speed >= 0)
		_queue.clear()
		paused = false


## Plays a clip once those before it have ended or, if they loop, come round.
func queue(clip_name: String) -> void:
	var found := data.find_clip(clip_name) if data else null
	if found:
		_queue.append(found)
		finished = false


## Jumps to an instant, and no marker is heard.
func seek(seconds: float) -> void:
	if not clip:
		return
	if loop and seconds > clip.duration and clip.duration > clip.loop_start:
		seconds = clip.loop_start + fmod(seconds - clip.loop_start, clip.duration - clip.loop_start)
	time = clampf(seconds, 0, clip.duration)
	_is_fresh = false
	_has_wrapped = false
	finished = false
	_jumps += 1
	queue_redraw()


## The node calls this itself in each frame, unless set_process(false) has stopped that.
func advance(seconds: float) -> void:
	var left := seconds * speed
	if not clip or paused or left == 0 or not is_finite(left):
		return
	var is_forward := left > 0
	var was_finished := finished
	while true:
		var from := time
		var wraps := loop and clip.duration > clip.loop_start
		wraps = wraps and (is_forward or from >= clip.loop_start)
		var edge := clip.duration if is_forward else (clip.loop_start if wraps else 0.0)
		var to := minf(from + left, edge) if is_forward else maxf(from + left, edge)
		finished = false
		if not _travel(to) or to != edge:
			return
		left = maxf(left - (to - from), 0) if is_forward else minf(left - (to - from), 0)
		if _queue:
			_start(_queue.pop_front(), is_forward)
			was_finished = false
		elif wraps and loop:
			time = clip.loop_start if is_forward else clip.duration
			_is_fresh = not _has_wrapped
			_has_wrapped = true
		else:
			finished = true
			if from != to or not was_finished:
				played_out.emit()
			return


## Shows a texture in place of a slot's own picture, or with null that picture again.
func replace(slot: String, texture: Texture2D) -> void:
	if not data or slot not in data.slots:
		push_error("the mesh has no slot " + slot)
	elif texture:
		_replaced[slot] = texture
	else:
		_replaced.erase(slot)
	queue_redraw()


## Whether this anchor shows now.
func has_anchor(anchor_name: String) -> bool:
	return _anchor_track(anchor_name) != null


## An anchor's place and direction in this node's space, or the pivot's if it does not show.
func anchor(anchor_name: String) -> Transform2D:
	var track := _anchor_track(anchor_name)
	if not track:
		return Transform2D.IDENTITY
	var key := track.key_at(time)
	var from := int(track.keys[key + Field.CORNERS])
	var to := int(track.keys[track.next(key) + Field.CORNERS])
	var place := data.points[from].lerp(data.points[to], track.share(key, time))
	var ahead := data.points[from + 1].lerp(data.points[to + 1], track.share(key, time))
	return Transform2D((ahead - place).angle(), place)


## Fills the batches with what shows now, and returns how many there are.
func pose() -> int:
	if not clip:
		return 0
	var count := 0
	var batch: Batch = null
	for track in clip.tracks:
		var key := track.key_at(time)
		var replacement: Texture2D = _replaced.get(track.slot)
		if key < 0 or (track.keys[key + Field.IMAGE] < 0 and not replacement) or _is_hidden(track):
			continue
		var texture := replacement if replacement else data.atlas
		if not batch or batch.texture != texture or batch.blend != track.blend:
			if count == _batches.size():
				_batches.append(Batch.new())
			batch = _batches[count]
			batch.texture = texture
			batch.blend = track.blend
			batch.vertex_count = 0
			count += 1
		var image := int(track.keys[key + Field.IMAGE])
		_write(batch, track, key, _area_of(replacement) if replacement else data.images[image])
	for index in count:
		_batches[index].resize(_batches[index].vertex_count)
	return count


func _open(path: String) -> void:
	file = path
	# The inspector gives a file by its uid.
	if path.begins_with("uid://"):
		path = ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	data = _loaded[path].get_ref() if path in _loaded else null
	if path and not data:
		data = Data.new(path)
		_loaded[path] = weakref(data)
	if data and data.error:
		push_error(data.error)
		data = null
	clip = null
	_queue.clear()
	if data:
		_start(data.clips[0], speed >= 0)
	queue_redraw()


func _start(next: Data.Clip, is_forward: bool) -> void:
	clip = next
	loop = clip.loops
	seek(0.0 if is_forward else clip.duration)
	_is_fresh = true


## Moves on and tells of each marker. It returns false if a handler has paused or jumped.
func _travel(to: float) -> bool:
	var from := time
	var was_fresh := _is_fresh
	var was_paused := paused
	var is_backward := to < from
	var count := clip.marker_times.size()
	_is_fresh = false
	_jumps += 1
	var jumps := _jumps
	if to != from:
		_has_wrapped = false
		queue_redraw()
	for step in count:
		var index := count - 1 - step if is_backward else step
		var at := clip.marker_times[index]
		if minf(from, to) <= at and at <= maxf(from, to) and (at != from or was_fresh):
			time = at
			marker.emit(clip.marker_names[index])
			if jumps != _jumps:
				return false
			if paused and not was_paused:
				to = at
	time = to
	return paused == was_paused


func _anchor_track(anchor_name: String) -> Data.Track:
	if clip and anchor_name:
		for track in clip.tracks:
			if track.anchor == anchor_name and track.key_at(time) >= 0:
				return track
	return null


func _is_hidden(track: Data.Track) -> bool:
	for slot in track.inside_slots:
		if slot in _replaced:
			return true
	return false


func _area_of(texture: Texture2D) -> Rect2:
	var part := texture as AtlasTexture
	if not part:
		return Rect2(0, 0, 1, 1)
	var size := part.atlas.get_size()
	return Rect2(part.region.position / size, part.region.size / size)


func _write(batch: Batch, track: Data.Track, key: int, area: Rect2) -> void:
	var keys := track.keys
	var next := track.next(key)
	var share := track.share(key, time)
	var corners := Vector2i(int(keys[key + Field.CORNERS]), int(keys[next + Field.CORNERS]))
	var uvs := Vector2i(int(keys[key + Field.UVS]), int(keys[next + Field.UVS]))
	var colors := Vector2i(int(keys[key + Field.COLORS]), int(keys[next + Field.COLORS]))
	var first := batch.vertex_count
	batch.vertex_count += 4 * int(keys[key + Field.QUADS])
	if batch.vertex_count > batch.points.size():
		batch.resize(batch.vertex_count)
	for at in batch.vertex_count - first:
		var uv := data.points[uvs.x + at].lerp(data.points[uvs.y + at], share)
		batch.uvs[first + at] = area.position + uv * area.size
		batch.points[first + at] = data.points[corners.x + at].lerp(data.points[corners.y + at], share)
		batch.colors[first + at] = data.colors[colors.x + at].lerp(data.colors[colors.y + at], share)
