extends Node
## Carries out the folder's script.txt with the exported player, and writes log.txt.
## `app/tests/program/engines/conformance` says what both hold.

const Player := preload("flipwire_mesh.gd")
## Where a quad's corners are among its six indices.
const CORNERS: Array[int] = [0, 1, 2, 5]

var _player: Player
var _heard: PackedStringArray = []


func _ready() -> void:
	# It takes effect after this frame, also if an error cuts the script short.
	get_tree().quit()
	var lines: PackedStringArray = []
	for line in FileAccess.get_file_as_string("res://script.txt").split("\n"):
		var words := line.split("\t")
		match words[0]:
			"open":
				_open(words[1])
			"set":
				_player.set(words[1], _value_of(words.slice(2)))
			"update":
				_player.advance(float(words[1]))
			"report":
				lines.append(_report(words.slice(1)))
			_:
				_player.call(words[0], words[1])
	_player.free()
	FileAccess.open("res://log.txt", FileAccess.WRITE).store_string("\n".join(lines))


func _open(file: String) -> void:
	if _player:
		_player.free()
	_player = Player.new()
	_player.file = "res://" + file
	_player.marker.connect(func(sound: String) -> void: _heard.append(sound))
	_player.state_changed.connect(func(node: String, state: String) -> void: _heard.append(node + "=" + state))


func _value_of(words: PackedStringArray) -> Variant:
	match words.size():
		2:
			return Vector2(float(words[0]), float(words[1]))
		4:
			return Color(float(words[0]), float(words[1]), float(words[2]), float(words[3]))
	return JSON.parse_string(words[0])


func _report(machines: PackedStringArray) -> String:
	var states := Array(machines).map(_player.state)
	var anchors: Array[float] = []
	for anchor_name: String in ["tip", "tip#2", "tip#3"]:
		if _player.has_anchor(anchor_name):
			var anchor := _player.anchor(anchor_name)
			anchors.append_array([anchor.origin.x, anchor.origin.y, anchor.get_rotation()])
	var fields := [" ".join(states), " ".join(_heard), " ".join(anchors), " ".join(_quads())]
	_heard.clear()
	return "\t".join(fields)


func _quads() -> Array:
	var numbers := []
	for index in _player.pose():
		var batch := _player._surface.batches[index]
		for at in range(0, batch.indices.size(), 6):
			var color := batch.colors[batch.indices[at]]
			numbers.append_array([batch.blend, color.r8, color.g8, color.b8, color.a8])
			for pairs: PackedVector2Array in [batch.points, batch.uvs]:
				for corner in CORNERS:
					var pair := pairs[batch.indices[at + corner]]
					numbers.append_array([pair.x, pair.y])
	return numbers
