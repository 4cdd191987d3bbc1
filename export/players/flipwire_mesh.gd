@tool
extends Node2D
## Plays a mesh that Flipwire exported, with its pivot at this node's origin. It starts on the
## first clip, and needs Godot 4.2 or later. Each export rewrites this file.

## A marker has been crossed.
signal marker(marker_name: String)
## A machine, named by the id of its `states` node, has entered a state or begun in one.
signal state_changed(node: String, state_name: String)
## The clip has played out, with nothing queued.
signal played_out

const Canvas := preload("flipwire_mesh_canvas.gd")
const Data := preload("flipwire_mesh_data.gd")
const FwSurface := preload("flipwire_mesh_surface.gd")
# gdlint:ignore = constant-name
const Field := Data.Field
## Each control is a property, under this and its name.
const CONTROL_PREFIX := "controls/"

## Each file is read once, however many nodes play it.
static var _loaded: Dictionary = {}

@export_file("*.flipmesh") var file: String:
	set = _open
## The clip that the file starts on, if not its first.
@export var autoplay := "":
	set = _set_autoplay
## The file's control of this name if it has one, and otherwise the same as [member speed_scale].
@export var speed := 1.0:
	get:
		return get_control("speed") if _has_speed_control else speed_scale
	set(value):
		if _has_speed_control:
			set_control("speed", value)
		else:
			speed_scale = value
## 1 is normal, and below 0 plays backwards.
@export var speed_scale := 1.0
@export var paused := false

var data: Data
var clip: Data.Clip
var controls: Array[Data.FwControl] = []
## Seconds into the clip. Change it with seek(). A live clip's never come round.
var time := 0.0
## Whether the clip repeats. play() sets it as the clip was made.
var loop := false
var finished := false
## From 0 to 1. Setting it pauses, and the markers on the way are heard.
var progress: float:
	get:
		return time / clip.duration if clip and clip.duration > 0 and not clip.is_live else 0.0
	set(share):
		if _refuses_seeking():
			return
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
var _surface: FwSurface
var _canvas := Canvas.new(self)
## What runs a file of format 2. Its class is in a script that is loaded only for one.
var _live: RefCounted
var _has_operations := false
## Each control, by the names that it has as a property.
var _properties: Dictionary = {}
var _has_speed_control := false
## Signals are not emitted in the editor, where they would reach scripts that do not run, or change the scene.
var _is_in_game := not Engine.is_editor_hint()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and not _is_in_game:
		_reopen()


func _process(delta: float) -> void:
	if _is_in_game:
		advance(delta)
	elif clip and finished and clip.duration > 0:
		_start(clip, speed_scale >= 0)
	elif clip and not (clip.is_live and speed_scale < 0):
		advance(delta)


func _draw() -> void:
	_canvas.clear(data != null and data.pixel_art)
	for index in pose():
		var batch := _surface.batches[index]
		for item in _canvas.items_for(batch.blend as Data.Blend):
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


func _get_property_list() -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	return _live.properties(CONTROL_PREFIX) if _live else list


## Of `speed` and `speed_scale`, the inspector shows and a scene keeps only one.
func _validate_property(property: Dictionary) -> void:
	if property.name == ("speed" if _has_speed_control else "speed_scale"):
		property.usage = PROPERTY_USAGE_SCRIPT_VARIABLE
	elif property.name == "autoplay" and data:
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(data.clips.map(func(own: Data.Clip) -> String: return own.name))


func _get(property: StringName) -> Variant:
	return get_control(_properties[property].name) if property in _properties else null


func _set(property: StringName, value: Variant) -> bool:
	var control: Data.FwControl = _properties.get(property)
	if not control:
		return false
	if control.type != "trigger" or not value is bool:
		set_control(control.name, value)
	elif value:
		fire(control.name)
	return true


func _property_can_revert(property: StringName) -> bool:
	return property in _properties


func _property_get_revert(property: StringName) -> Variant:
	return _properties[property].value if property in _properties else null


## Takes a float, a bool, a Vector2 or a Color. Changes apply together, when the player is next moved on or read.
## set() does the same, unless the node has a property of that name other than `speed`.
func set_control(control: String, value: Variant) -> void:
	var input := _input_of(control)
	if input and input.assign(value):
		queue_redraw()


func get_control(control: String) -> Variant:
	var input := _input_of(control)
	return input.latest() if input else null


func fire(trigger: String) -> void:
	var input := _input_of(trigger)
	if input:
		input.fire()
		queue_redraw()


## The current state of the `states` node with this id, or "" if that is not part of the clip.
func state(node: String) -> String:
	if _live:
		return _live.state(node)
	push_error("the mesh has no machine " + node)
	return ""


## Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
func play(clip_name: String) -> void:
	var found := data.find_clip(clip_name) if data else null
	if found:
		_start(found, speed_scale >= 0)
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
	if clip and not _refuses_seeking():
		_jump(seconds)


## The node calls this itself in each frame, unless set_process(false) has stopped that.
func advance(seconds: float) -> void:
	var left := seconds * speed_scale
	if not clip or paused or (left == 0 and not clip.is_live) or not is_finite(left):
		return
	var is_forward := left >= 0
	var was_finished := finished
	while true:
		if clip.is_live:
			var way := minf(left, _live.seconds_left()) if _queue else left
			if not _travel_live(way) or way == left or paused or not _queue:
				return
			_start(_queue.pop_front(), true)
			left -= way
			was_finished = false
			continue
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
			if _is_in_game and (from != to or not was_finished):
				played_out.emit()
			return


## Shows a texture in place of a slot's own picture, or with null that picture again.
func replace(slot: String, texture: Texture2D) -> void:
	if not data or slot not in data.slots:
		push_error("the mesh has no slot " + slot)
		return
	_replaced[slot] = texture
	_surface.replace(slot, texture)
	queue_redraw()


## Whether this anchor shows now.
func has_anchor(anchor_name: String) -> bool:
	return _find_anchor(anchor_name) != null


## An anchor's place and direction in this node's space, or the pivot's if it does not show.
func anchor(anchor_name: String) -> Transform2D:
	var found: Variant = _find_anchor(anchor_name)
	return Transform2D.IDENTITY if found == null else found


## Fills the batches with what shows now, and returns how many there are.
func pose() -> int:
	if not clip:
		return 0
	_surface.clear()
	if _has_operations:
		_live.pose(time)
	_surface.add_tracks(clip.tracks, time)
	return _surface.batch_count


func _open(path: String) -> void:
	file = path
	data = _load(_path()) if path else null
	clip = null
	_jumps += 1
	_queue.clear()
	_surface = FwSurface.new(data) if data else null
	_live = data.program.player(_surface) if data and data.program else null
	_name_controls()
	if data:
		for slot: String in _replaced:
			_surface.replace(slot, _replaced[slot])
		_start_first()
	queue_redraw()
	notify_property_list_changed()


## The inspector may give a file by its uid.
func _path() -> String:
	return ResourceUID.get_id_path(ResourceUID.text_to_id(file)) if file.begins_with("uid://") else file


func _load(path: String) -> Data:
	var loaded: Data = _loaded[path].get_ref() if path in _loaded else null
	if not loaded or (not _is_in_game and _is_stale(loaded)):
		loaded = Data.new(path)
		_loaded[path] = weakref(loaded)
	if loaded.error:
		push_error(loaded.error)
		return null
	return loaded


func _is_stale(loaded: Data) -> bool:
	return FileAccess.file_exists(_path()) and FileAccess.get_modified_time(_path()) != loaded.modified_time


## Follows a new export while the editor is open, and keeps the controls that the scene sets.
func _reopen() -> void:
	if not data or not _is_stale(data):
		return
	var kept := {}
	for property in _get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			kept[property.name] = get(property.name)
	_open(file)
	for property: String in kept:
		set(property, kept[property])


## A control never takes the place of one of the node's properties, which scenes and the editor rely on.
func _name_controls() -> void:
	_properties.clear()
	_has_speed_control = false
	controls = []
	if data:
		controls = data.controls
	for control in controls:
		if control.name not in self:
			_properties[StringName(control.name)] = control
		_properties[StringName(CONTROL_PREFIX + control.name)] = control
		_has_speed_control = _has_speed_control or (control.name == "speed" and control.type == "number")


func _input_of(control: String) -> RefCounted:
	if _live:
		return _live.input(control)
	push_error("the mesh has no control " + control)
	return null


func _set_autoplay(clip_name: String) -> void:
	autoplay = clip_name
	if data:
		_start_first()


func _start_first() -> void:
	var found := data.find_clip(autoplay) if autoplay else null
	_start(found if found else data.clips[0], speed_scale >= 0)


func _start(next: Data.Clip, is_forward: bool) -> void:
	clip = next
	loop = clip.loops
	_has_operations = _live != null and _live.start(clip)
	_jump(0.0 if is_forward or clip.is_live else clip.duration)
	_is_fresh = true


func _refuses_seeking() -> bool:
	if clip and clip.is_live:
		push_error("the clip %s is live, and cannot be sought" % clip.name)
		return true
	return false


func _jump(seconds: float) -> void:
	if loop and seconds > clip.duration and clip.duration > clip.loop_start:
		seconds = clip.loop_start + fmod(seconds - clip.loop_start, clip.duration - clip.loop_start)
	time = clampf(seconds, 0, clip.duration)
	_is_fresh = false
	_has_wrapped = false
	finished = false
	_jumps += 1
	queue_redraw()


## Moves a live clip on and tells of what has happened. It returns false if it cannot, or a handler has jumped.
func _travel_live(seconds: float) -> bool:
	var jumps := _jumps
	var has_moved: bool = _live.advance(seconds)
	time = _live.time()
	queue_redraw()
	# A handler that reads the player may add more.
	while has_moved and jumps == _jumps:
		var event: PackedStringArray = _live.take_event()
		if event.is_empty():
			var was_finished := finished
			finished = _queue.is_empty() and _live.seconds_left() == 0
			if finished and not was_finished and _is_in_game:
				played_out.emit()
			return jumps == _jumps
		if _is_in_game and event.size() == 1:
			marker.emit(event[0])
		elif _is_in_game:
			state_changed.emit(event[0], event[1])
	return false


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
			if _is_in_game:
				marker.emit(clip.marker_names[index])
			if jumps != _jumps:
				return false
			if paused and not was_paused:
				to = at
	time = to
	return paused == was_paused


## A Transform2D, or null if the anchor does not show.
func _find_anchor(anchor_name: String) -> Variant:
	if not clip or not anchor_name:
		return null
	if _has_operations:
		return _live.anchor(anchor_name, time)
	for track in clip.tracks:
		var key := track.key_at(time) if track.anchor == anchor_name else -1
		if key >= 0:
			var found := data.anchor_at(track, key, time)
			return Transform2D(found.x.angle(), found.origin)
	return null
