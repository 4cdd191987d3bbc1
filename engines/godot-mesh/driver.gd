extends Node
## Carries out the folder's script.txt with the mesh player, starting from the manual's game.

const Player := preload("flipwire_mesh.gd")

var _heard: PackedStringArray = []
var _jump: PackedStringArray = []
var _player: Player


func _ready() -> void:
	await get_tree().process_frame
	_player = get_tree().current_scene.book
	_player.set_process(false)
	var lines := FileAccess.open("res://log.txt", FileAccess.WRITE)
	for line in FileAccess.get_file_as_string("res://script.txt").split("\n"):
		var words := line.split("\t")
		match words[0]:
			"open":
				_player.file = "res://" + words[1]
			"refuse":
				lines.store_line(Player.Data.new("res://" + words[1]).error)
			"replace":
				_player.replace(words[1], load(words[2]) if words.size() > 2 else null)
			"jump":
				_jump = words.slice(1)
			"report":
				lines.store_line(_report())
			"shot":
				await get_tree().process_frame
				await RenderingServer.frame_post_draw
				get_viewport().get_texture().get_image().save_png("res://" + words[1])
			"play", "queue":
				_player.call(words[0], words[1])
			"update":
				_player.advance(float(words[1]))
			"seek":
				_player.seek(float(words[1]))
			_:
				_player.set(words[0], JSON.parse_string(words[1]))
	lines.close()
	get_tree().quit()


func play(sound: String) -> void:
	_heard.append(sound)
	if _jump and sound == _jump[0]:
		if _jump.size() > 1:
			_player.play(_jump[1])
		else:
			_player.paused = true


func _report() -> String:
	var corners: Array[float] = []
	for index in _player.pose():
		for corner in _player._surface.batches[index].points:
			corners.append_array([corner.x, corner.y])
	var tip := _player.anchor("tip")
	var anchor := [tip.origin.x, tip.origin.y, tip.get_rotation()]
	var fields: PackedStringArray = [_player.clip.name, str(_player.time), str(_player.finished)]
	fields.append(" ".join(anchor) if _player.has_anchor("tip") else "")
	fields.append(" ".join(corners))
	fields.append_array(_heard)
	_heard.clear()
	return "\t".join(fields)
