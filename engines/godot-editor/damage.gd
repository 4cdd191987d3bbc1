extends SceneTree
## Plays copies of meshes that are cut off or changed: godot --script damage.gd -- COPIES FILE...
## It prints how many of each kind were refused.

const Player := preload("live/flipwire_mesh.gd")
const HEADER_BYTES := 28

var _dice := RandomNumberGenerator.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_dice.seed = 1
	for path in arguments.slice(1):
		var file := FileAccess.get_file_as_bytes(path)
		for harm: Callable in [_cut, _change_stream, _cut_content, _change_content]:
			var refused := 0
			for copy in int(arguments[0]):
				refused += int(not _plays(path, harm.call(file)))
			print("saw %s %d" % [harm.get_method(), refused])
		FileAccess.open(path, FileAccess.WRITE).store_buffer(file)
	quit()


func _plays(path: String, bytes: PackedByteArray) -> bool:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	var player := Player.new()
	player.file = path
	var is_open := player.data != null
	for clip: Player.Data.Clip in player.data.clips if is_open else []:
		player.play(clip.name)
		for frame in 3:
			for control in player.controls:
				player.set("controls/" + control.name, true if control.value is bool else control.value + control.value)
			player.advance(0.04)
			player.anchor("tip")
			player.pose()
	player.free()
	return is_open


func _cut(file: PackedByteArray) -> PackedByteArray:
	return file.slice(0, _dice.randi_range(0, file.size() - 1))


func _change_stream(file: PackedByteArray) -> PackedByteArray:
	var changed := file.duplicate()
	changed[_dice.randi_range(HEADER_BYTES, file.size() - 1)] ^= 0xff
	return changed


func _cut_content(file: PackedByteArray) -> PackedByteArray:
	var content := _content_of(file)
	return _with_content(file, content.slice(0, _dice.randi_range(1, content.size() - 1)))


## The stream's checksum is right, so only the player's own checks can notice.
func _change_content(file: PackedByteArray) -> PackedByteArray:
	var content := _content_of(file)
	# The operations lie at the end, and few bytes hold much there.
	var at := int(content.size() * (1.0 - pow(_dice.randf_range(0.01, 1.0), 3)))
	content[at] = _dice.randi_range(0, 255) if _dice.randf() < 0.5 else content[at] ^ (1 << _dice.randi_range(0, 3))
	return _with_content(file, content)


func _content_of(file: PackedByteArray) -> PackedByteArray:
	return file.slice(HEADER_BYTES).decompress_dynamic(-1, FileAccess.COMPRESSION_DEFLATE)


func _with_content(file: PackedByteArray, content: PackedByteArray) -> PackedByteArray:
	return file.slice(0, HEADER_BYTES) + content.compress(FileAccess.COMPRESSION_DEFLATE)
