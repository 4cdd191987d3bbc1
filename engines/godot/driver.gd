extends Node
## Records the manual's Godot game:
## godot --fixed-fps TICKS_PER_SECOND -- TICKS_PER_SECOND SCALE_X TICKS...

var _heard: PackedStringArray = []


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await get_tree().process_frame
	var level := get_tree().current_scene
	level.hero.scale.x = int(arguments[1])
	var lines := FileAccess.open("res://log.txt", FileAccess.WRITE)
	var steps := arguments.slice(2)
	for step in steps.size():
		Engine.time_scale = int(steps[step])
		await RenderingServer.frame_post_draw
		get_viewport().get_texture().get_image().save_png("res://%d.png" % step)
		var muzzle: Vector2 = level.hero.to_local(level.muzzle())
		lines.store_line("\t".join(PackedStringArray([str(muzzle.x), str(muzzle.y)]) + _heard))
		_heard.clear()
	lines.close()
	get_tree().quit()


func play(sound: String) -> void:
	_heard.append(sound)
