extends RefCounted
## The content of a .flipmesh file, for flipwire_mesh.gd. Each export rewrites this file.

enum Blend { NORMAL, ADD, MULTIPLY, SCREEN }
## A key is a row of these numbers.
enum Field { SECONDS, MOVES, IMAGE, QUADS, CORNERS, UVS, COLORS, COUNT }

const FORMAT := 1
const HEADER_BYTES := 28

## Why it could not be read, or empty.
var error := ""
var pixel_art := false
var atlas: Texture2D
var clips: Array[Clip] = []
var slots: PackedStringArray = []
## In shares of the atlas.
var images: Array[Rect2] = []
var points: PackedVector2Array = []
var colors: PackedColorArray = []

var _names: PackedStringArray = []
var _numbers: PackedFloat64Array = []
var _at := 0


class Track:
	var blend: Blend
	var slot: String
	var anchor: String
	var inside_slots: PackedStringArray
	var keys: PackedFloat64Array
	var times: PackedFloat64Array

	## Where the key that shows starts, or -1 if the track shows nothing.
	func key_at(seconds: float) -> int:
		var key := (times.bsearch(seconds, false) - 1) * Field.COUNT
		return key if key >= 0 and keys[key + Field.QUADS] > 0 else -1

	## Where the key starts that this one moves to.
	func next(key: int) -> int:
		return key + Field.COUNT * int(keys[key + Field.MOVES])

	func share(key: int, seconds: float) -> float:
		return inverse_lerp(keys[key], keys[next(key)], seconds) if next(key) > key else 0.0


class Clip:
	var name: String
	## Seconds; of a loop, its intro and one period.
	var duration: float
	var loops: bool
	var loop_start: float
	## The canvas, in pixels from the pivot.
	var area: Rect2
	var marker_times: PackedFloat64Array
	var marker_names: PackedStringArray
	var tracks: Array[Track]


func _init(path: String) -> void:
	var file := FileAccess.get_file_as_bytes(path)
	if file.is_empty():
		error = "%s cannot be read; an exported game needs *.flipmesh in its export filter" % path
	elif file.size() < HEADER_BYTES or file.slice(0, 8).get_string_from_ascii() != "FLIPMESH":
		error = "%s is not a Flipwire mesh" % path
	elif file.decode_u32(8) > FORMAT:
		var text := "%s has format %d, but this player reads only %d; use the one exported with it"
		error = text % [path, file.decode_u32(8), FORMAT]
	elif _parse(file):
		atlas = load(path.get_basename() + ".png")
		error = "" if atlas else "%s has no atlas beside it" % path
	else:
		error = "%s is damaged" % path


func find_clip(clip_name: String) -> Clip:
	for clip in clips:
		if clip.name == clip_name:
			return clip
	push_error("the mesh has no clip " + clip_name)
	return null


func _parse(file: PackedByteArray) -> bool:
	var points_at := 8 * file.decode_u32(12)
	var colors_at := points_at + 8 * file.decode_u32(16)
	var text_at := colors_at + 4 * file.decode_u32(20)
	var size := text_at + file.decode_u32(24)
	var body := file.slice(HEADER_BYTES).decompress(size, FileAccess.COMPRESSION_DEFLATE)
	if body.size() != size:
		return false
	_numbers = body.slice(0, points_at).to_float64_array()
	var coordinates := body.slice(points_at, colors_at).to_float32_array()
	points.resize(file.decode_u32(16))
	for index in points.size():
		points[index] = Vector2(coordinates[2 * index], coordinates[2 * index + 1])
	for at in range(colors_at, text_at, 4):
		colors.append(Color8(body[at], body[at + 1], body[at + 2], body[at + 3]))

	pixel_art = _whole() == 1
	_whole()
	var atlas_size := _pair()
	for index in _whole():
		var end := text_at + _whole()
		_names.append(body.slice(text_at, end).get_string_from_utf8())
		text_at = end
	for index in _whole():
		images.append(Rect2(_pair() / atlas_size, _pair() / atlas_size))
	for index in _whole():
		clips.append(_clip())
	_numbers.clear()
	return true


func _clip() -> Clip:
	var clip := Clip.new()
	clip.name = _name()
	clip.duration = _number()
	clip.loop_start = _number()
	clip.loops = clip.loop_start >= 0
	clip.loop_start = maxf(clip.loop_start, 0)
	clip.area = Rect2(_pair(), _pair())
	for index in _whole():
		clip.marker_times.append(_number())
		clip.marker_names.append(_name())
	for index in _whole():
		clip.tracks.append(_track())
	return clip


func _track() -> Track:
	var track := Track.new()
	track.blend = _whole() as Blend
	track.slot = _name()
	track.anchor = _name()
	for index in _whole():
		track.inside_slots.append(_name())
	var size := _whole() * Field.COUNT
	track.keys = _numbers.slice(_at, _at + size)
	_at += size
	for key in range(0, size, Field.COUNT):
		track.times.append(track.keys[key + Field.SECONDS])
	if track.slot and track.slot not in slots:
		slots.append(track.slot)
	return track


func _number() -> float:
	_at += 1
	return _numbers[_at - 1]


func _whole() -> int:
	return int(_number())


func _pair() -> Vector2:
	return Vector2(_number(), _number())


func _name() -> String:
	var index := _whole()
	return _names[index] if index >= 0 else ""
