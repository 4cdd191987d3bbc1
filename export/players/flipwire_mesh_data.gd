@tool
extends RefCounted
## The content of a .flipmesh file, for flipwire_mesh.gd. Each export rewrites this file.

enum Blend { NORMAL, ADD, MULTIPLY, SCREEN }
## A key is a row of these numbers.
enum Field { SECONDS, MOVES, IMAGE, QUADS, CORNERS, UVS, COLORS, COUNT }

## The newest that it reads alone. The next needs the script that is exported with a mesh of that format.
const FORMAT := 1
const LIVE_SCRIPT := "flipwire_mesh_live.gd"
const HEADER_BYTES := 28
## Godot ships only resources, so each export puts the file's bytes in one, under its name and this ending.
const SHIPPED_ENDING := ".tres"
## One frame would never get through the rounds of a loop that is much shorter.
const SHORTEST_PERIOD := 1e-6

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
var controls: Array[FwControl] = []
## The id of each `states` node, and the names of its states.
var machines: Dictionary = {}
## What format 2 adds, or null.
var program: RefCounted
## When the file was written.
var modified_time := 0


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
	## Whether it answers controls, and so only runs forwards.
	var is_live: bool
	## The canvas, in pixels from the pivot.
	var area: Rect2
	var marker_times: PackedFloat64Array
	var marker_names: PackedStringArray
	var tracks: Array[Track]


class FwControl:
	var name: String
	## number, toggle, trigger, vec2 or color.
	var type: String
	## Where it starts: a float, a bool, a Vector2 or a Color.
	var value: Variant
	@warning_ignore("shadowed_global_identifier")
	var min: float
	@warning_ignore("shadowed_global_identifier")
	var max: float
	## What drives it in Flipwire's editor.
	var preview: String

	func value_of(numbers: PackedFloat64Array) -> Variant:
		match type:
			"number":
				return numbers[0]
			"vec2":
				return Vector2(numbers[0], numbers[1])
			"color":
				return Color(numbers[0], numbers[1], numbers[2], numbers[3])
		return numbers[0] == 1


## Numbers that are read in order. Once one is missing or out of range, lists are empty, so that reading soon ends.
class FwRow:
	var names: PackedStringArray
	var is_sound := true
	var _numbers: PackedFloat64Array
	var _at := 0

	func _init(numbers: PackedFloat64Array, known: PackedStringArray) -> void:
		_numbers = numbers
		names = known

	func expect(condition: bool) -> bool:
		is_sound = is_sound and condition
		return is_sound

	func is_used_up() -> bool:
		return is_sound and _at == _numbers.size()

	func number() -> float:
		_at += 1
		is_sound = is_sound and _at <= _numbers.size()
		return _numbers[_at - 1] if is_sound else 0.0

	func whole() -> int:
		return int(number())

	func pair() -> Vector2:
		return Vector2(number(), number())

	func index_below(end: int, least := 0) -> int:
		var index := number()
		return int(index) if expect(index >= least and index < end) else least

	## Of a list.
	func count() -> int:
		return index_below(_numbers.size() - _at)

	func name() -> String:
		var index := index_below(names.size(), -1)
		return names[index] if index >= 0 else ""

	## A list's numbers, of which each item has `width`.
	func list(width := 1) -> PackedFloat64Array:
		var size := count() * width
		_at += size
		return _numbers.slice(_at - size, _at) if expect(_at <= _numbers.size()) else PackedFloat64Array()


func _init(path: String) -> void:
	var file := _bytes_of(path)
	var live_path := (get_script() as Script).resource_path.get_base_dir().path_join(LIVE_SCRIPT)
	var newest := FORMAT + 1 if ResourceLoader.exists(live_path) else FORMAT
	if file.is_empty():
		error = "%s cannot be read, nor can its copy for a shipped game, %s" % [path, path + SHIPPED_ENDING]
	elif file.size() < HEADER_BYTES or file.slice(0, 8) != "FLIPMESH".to_ascii_buffer():
		error = "%s is not a Flipwire mesh" % path
	elif file.decode_u32(8) > newest:
		var text := "%s has format %d, but this player reads only %d; use the one exported with it"
		error = text % [path, file.decode_u32(8), newest]
	elif _parse(file, live_path):
		atlas = load(path.get_basename() + ".png")
		var text := "%s has no atlas beside it, or Godot's editor has not imported that yet"
		error = "" if atlas else text % path
	else:
		error = "%s is damaged" % path


func find_clip(clip_name: String) -> Clip:
	for clip in clips:
		if clip.name == clip_name:
			return clip
	push_error("the mesh has no clip " + clip_name)
	return null


## Where an anchor's track is. The x axis reaches to the point in its direction.
func anchor_at(track: Track, key: int, seconds: float) -> Transform2D:
	var from := int(track.keys[key + Field.CORNERS])
	var to := int(track.keys[track.next(key) + Field.CORNERS])
	var share := track.share(key, seconds)
	var place := points[from].lerp(points[to], share)
	var arm := points[from + 1].lerp(points[to + 1], share) - place
	return Transform2D(arm, -arm.orthogonal(), place)


func _bytes_of(path: String) -> PackedByteArray:
	if FileAccess.file_exists(path):
		modified_time = FileAccess.get_modified_time(path) if Engine.is_editor_hint() else 0
		return FileAccess.get_file_as_bytes(path)
	var copy := load(path + SHIPPED_ENDING) if ResourceLoader.exists(path + SHIPPED_ENDING) else null
	return copy.get_meta("bytes", PackedByteArray()) if copy else PackedByteArray()


func _parse(file: PackedByteArray, live_path: String) -> bool:
	var has_program := file.decode_u32(8) > FORMAT
	var points_at := 8 * file.decode_u32(12)
	var colors_at := points_at + 8 * file.decode_u32(16)
	var text_at := colors_at + 4 * file.decode_u32(20)
	var program_at := text_at + file.decode_u32(24)
	if file.size() == HEADER_BYTES:
		return false
	var body := file.slice(HEADER_BYTES).decompress_dynamic(-1, FileAccess.COMPRESSION_DEFLATE)
	if (body.size() <= program_at) if has_program else (body.size() != program_at):
		return false
	var coordinates := body.slice(points_at, colors_at).to_float32_array()
	points.resize(file.decode_u32(16))
	for index in points.size():
		points[index] = Vector2(coordinates[2 * index], coordinates[2 * index + 1])
	for at in range(colors_at, text_at, 4):
		colors.append(Color8(body[at], body[at + 1], body[at + 2], body[at + 3]))
	var row := FwRow.new(body.slice(0, points_at).to_float64_array(), [])
	if not _read_tracks(row, body.slice(text_at, program_at)):
		return false
	if not has_program:
		return true
	program = load(live_path).FwProgram.new()
	controls = program.controls
	machines = program.machines
	return program.read(body.slice(program_at), self, row.names)


func _read_tracks(row: FwRow, text: PackedByteArray) -> bool:
	pixel_art = row.whole() == 1
	row.whole()
	var atlas_size := row.pair()
	var text_at := 0
	for index in row.count():
		var end := text_at + row.index_below(text.size() - text_at + 1)
		row.names.append(text.slice(text_at, end).get_string_from_utf8())
		text_at = end
	for index in row.count():
		images.append(Rect2(row.pair() / atlas_size, row.pair() / atlas_size))
	for index in row.count():
		clips.append(_clip(row))
	return row.is_used_up() and text_at == text.size() and not clips.is_empty()


func _clip(row: FwRow) -> Clip:
	var clip := Clip.new()
	clip.name = row.name()
	clip.duration = row.number()
	clip.loop_start = row.number()
	clip.loops = clip.loop_start >= 0
	clip.loop_start = maxf(clip.loop_start, 0)
	var period := clip.duration - clip.loop_start
	row.expect(period == 0 or period >= SHORTEST_PERIOD)
	clip.area = Rect2(row.pair(), row.pair())
	for index in row.count():
		clip.marker_times.append(row.number())
		clip.marker_names.append(row.name())
	for index in row.count():
		clip.tracks.append(_track(row))
	return clip


func _track(row: FwRow) -> Track:
	var track := Track.new()
	track.blend = row.index_below(Blend.size()) as Blend
	track.slot = row.name()
	track.anchor = row.name()
	for index in row.count():
		track.inside_slots.append(row.name())
	track.keys = row.list(Field.COUNT)
	for key in range(0, track.keys.size(), Field.COUNT):
		track.times.append(track.keys[key + Field.SECONDS])
	row.expect(_are_in_range(track.keys))
	if track.slot and track.slot not in slots:
		slots.append(track.slot)
	return track


## Whether each key's vertices are in the file, and as many in the key that it moves to.
func _are_in_range(keys: PackedFloat64Array) -> bool:
	var arriving := 0.0
	var moves := 0.0
	for key in range(0, keys.size(), Field.COUNT):
		var own := 4.0 * keys[key + Field.QUADS]
		var count := maxf(own, arriving)
		var corners := keys[key + Field.CORNERS]
		var uvs := keys[key + Field.UVS]
		var color := keys[key + Field.COLORS]
		moves = keys[key + Field.MOVES]
		arriving = own * moves
		if not ((own == 0 or own >= 4) and (moves == 0 or moves == 1) and keys[key + Field.IMAGE] < images.size()):
			return false
		if not (corners >= 0 and uvs >= 0 and color >= 0):
			return false
		if maxf(corners, uvs) + count > points.size() or color + count > colors.size():
			return false
	return moves == 0
