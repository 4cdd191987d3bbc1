@tool
extends RefCounted
## The triangles that flipwire_mesh.gd draws, and the textures in its slots. Each export rewrites this file.

const FwData := preload("flipwire_mesh_data.gd")
# gdlint:ignore = constant-name
const FwField := FwData.Field
const TRIANGLES: PackedInt32Array = [0, 1, 2, 0, 2, 3]

## The triangles of as many quads as any batch has held.
static var _quad_indices := PackedInt32Array()

var data: FwData
## The first `batch_count` are in use.
var batches: Array[FwBatch] = []
var batch_count := 0
## Counts the changes to slots.
var swaps := 0

var _last: FwBatch
var _replaced: Dictionary = {}
var _face := FwFace.new()


## Triangles that can be drawn in one call.
class FwBatch:
	var texture: Texture2D
	var blend: int
	var points: PackedVector2Array
	var uvs: PackedVector2Array
	var colors: PackedColorArray
	var indices: PackedInt32Array

	## The points come in fours.
	func add(
		places: PackedVector2Array, shares: PackedVector2Array, tints: PackedColorArray, triangles: PackedInt32Array
	) -> void:
		points.append_array(places)
		uvs.append_array(shares)
		colors.append_array(tints)
		indices.append_array(triangles)


## The quads that a track shows at some instant. Without a texture, there are none.
class FwFace:
	var track: FwData.Track
	var texture: Texture2D
	var blend: int
	var corners: PackedVector2Array
	var uvs: PackedVector2Array
	var colors: PackedColorArray
	## It stays the same between these instants, as long as the tint and the surface's `swaps` do.
	var since := INF
	var until := -INF
	var tint: Color
	var swaps: int


func _init(own: FwData) -> void:
	data = own


## Shows a texture in place of a slot's own picture, or with null that picture again.
func replace(slot: String, texture: Texture2D) -> void:
	swaps += 1
	if texture:
		_replaced[slot] = texture
	else:
		_replaced.erase(slot)


func clear() -> void:
	batch_count = 0
	_last = null


## The batch that the next triangles belong to.
func batch_for(texture: Texture2D, blend: int) -> FwBatch:
	if _last and _last.texture == texture and _last.blend == blend:
		return _last
	if batch_count == batches.size():
		batches.append(FwBatch.new())
	_last = batches[batch_count]
	batch_count += 1
	_last.texture = texture
	_last.blend = blend
	_last.points.clear()
	_last.uvs.clear()
	_last.colors.clear()
	_last.indices.clear()
	return _last


func add_quads(
	texture: Texture2D, blend: int, corners: PackedVector2Array, uvs: PackedVector2Array, colors: PackedColorArray
) -> void:
	var batch := batch_for(texture, blend)
	var start := 6 * (batch.points.size() >> 2)
	var end := start + 6 * (corners.size() >> 2)
	for at in range(_quad_indices.size(), end):
		_quad_indices.append(4 * floori(at / 6.0) + TRIANGLES[at % 6])
	batch.add(corners, uvs, colors, _quad_indices.slice(start, end))


func add_tracks(tracks: Array[FwData.Track], time: float) -> void:
	for track in tracks:
		if track.key_at(time) < 0:
			continue
		_face.track = track
		fill(_face, time, Color.WHITE)
		if _face.texture:
			add_quads(_face.texture, _face.blend, _face.corners, _face.uvs, _face.colors)


## Gives a face what its track shows.
func fill(face: FwFace, time: float, tint: Color) -> void:
	var track := face.track
	var keys := track.keys
	var later := track.times.bsearch(time, false)
	var key := (later - 1) * FwField.COUNT
	face.since = keys[key] if later > 0 else -INF
	face.until = track.times[later] if later < track.times.size() else INF
	face.tint = tint
	face.swaps = swaps
	face.texture = null
	if later == 0 or keys[key + FwField.QUADS] == 0 or (_replaced and _is_hidden(track)):
		return
	var replacement: Texture2D = _replaced.get(track.slot)
	var image := int(keys[key + FwField.IMAGE])
	if image < 0 and not replacement:
		return
	var area := _area_of(replacement) if replacement else data.images[image]
	var next := track.next(key)
	var share := track.share(key, time)
	var count := 4 * int(keys[key + FwField.QUADS])
	var uvs := _points(int(keys[key + FwField.UVS]), int(keys[next + FwField.UVS]), count, share)
	if next > key:
		face.until = face.since
	face.texture = replacement if replacement else data.atlas
	face.blend = track.blend
	face.corners = _points(int(keys[key + FwField.CORNERS]), int(keys[next + FwField.CORNERS]), count, share)
	face.uvs = Transform2D(0.0, area.size, 0.0, area.position) * uvs
	face.colors = _colors(int(keys[key + FwField.COLORS]), int(keys[next + FwField.COLORS]), count, share, tint)


func _points(from: int, to: int, count: int, share: float) -> PackedVector2Array:
	var all := data.points
	var points := all.slice(from, from + count)
	if to != from:
		for at in count:
			points[at] = points[at].lerp(all[to + at], share)
	return points


func _colors(from: int, to: int, count: int, share: float, tint: Color) -> PackedColorArray:
	var all := data.colors
	var colors := all.slice(from, from + count)
	if to != from or tint != Color.WHITE:
		for at in count:
			colors[at] = (colors[at].lerp(all[to + at], share) * tint).clamp()
	return colors


func _is_hidden(track: FwData.Track) -> bool:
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
