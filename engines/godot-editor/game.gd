extends Node2D
## Plays level.tscn, and prints what it sees. The first argument may name another of its methods to call instead.

const Baked := preload("baked/flipwire_mesh.gd")
const Live := preload("live/flipwire_mesh.gd")

@onready var _panel: Live = $Panel
@onready var _slider: Baked = $Slider


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await call(arguments[0] if arguments else "play")
	get_tree().quit()


func play() -> void:
	print("saw speed %.1f, and the tip at %s" % [_panel.speed, _tip(_panel)])
	_slider.advance(0.125)
	print("saw the slider at ", _tip(_slider))
	var unlisted := Live.new()
	unlisted.file = "res://live/newer.flipmesh"
	add_child(unlisted)
	print("saw %d batch of a file that only code names" % unlisted.pose())
	var keys: AnimationPlayer = $Keys
	keys.play("keyed")
	await keys.animation_finished
	print("saw the keyed tip at ", _tip(_panel))


func name_controls() -> void:
	var listed: PackedStringArray = []
	for control in _panel.controls:
		listed.append("%s %s" % [control.type, control.name])
	print("saw ", ", ".join(listed))
	_panel.set("speed", 7)
	_panel.speed_scale = 3
	_panel.advance(1)
	print("saw the control speed at %d after %d seconds" % [_panel.get_control("speed"), _panel.time])
	_panel.set("position", Vector2(9, 9))
	_panel.set_control("position", Vector2(1, 2))
	_panel.set("aim", Vector2(10, 20))
	print("saw the node at %d, and the tip at %s" % [_panel.position.x, _tip(_panel)])
	_panel.file = _slider.file
	_panel.speed = 0.5
	_panel.advance(0.5)
	print("saw a file with no such control play for %.2f seconds" % _panel.time)


func misuse() -> void:
	_panel.set_control("sped", 1)
	_panel.set("aim", 1)
	_panel.set("speed", NAN)
	_panel.set_control("hit", true)
	_panel.fire("armed")
	_panel.state("mod")
	_panel.seek(1)
	_panel.progress = 1
	_panel.advance(-1)
	_panel.advance(1e9)
	_slider.fire("hit")
	_slider.file = _panel.file
	print("saw the time ", int(_panel.time))


func _tip(player: Node2D) -> Vector2i:
	return Vector2i(player.anchor("tip").origin.round())


func _on_marker(marker_name: String) -> void:
	print("saw the marker ", marker_name)


func _on_state_changed(node: String, state_name: String) -> void:
	print("saw %s enter %s" % [node, state_name])
