extends Node
## Carries out the folder's script.txt on the manual's game, with real events from xdotool.
##
## It works at the start of a frame, before any node is processed, and holds that frame up until an event arrives.

const PATIENCE_MSEC := 30_000

var _heard: PackedStringArray = []
## Whether an event is the one that it waits for.
var _is_awaited: Callable
var _has_arrived := false


func _ready() -> void:
	var window := str(DisplayServer.window_get_native_handle(DisplayServer.WINDOW_HANDLE))
	await get_tree().process_frame
	# There is no window manager to do this.
	_xdotool(["windowfocus", "--sync", window])
	for line in FileAccess.get_file_as_string("res://script.txt").split("\n"):
		var words := line.split("\t")
		match words[0]:
			"move":
				var place := Vector2(float(words[1]), float(words[2]))
				_send(["mousemove", "--window", window, words[1], words[2]], _is_move.bind(place))
			"press":
				_send(["mousedown", "1"], _is_button.bind(true))
			"release":
				_send(["mouseup", "1"], _is_button.bind(false))
			"keydown", "keyup":
				_send(words, _is_key.bind(OS.find_keycode_from_string(words[1]), words[0] == "keydown"))
			"frames":
				for frame in int(words[1]):
					await get_tree().process_frame
			"shot":
				get_viewport().get_texture().get_image().save_png("res://" + words[1])
	FileAccess.open("res://log.txt", FileAccess.WRITE).store_string("\n".join(_heard))
	get_tree().quit()


func _input(event: InputEvent) -> void:
	_has_arrived = _has_arrived or (_is_awaited.is_valid() and _is_awaited.call(event))


func play(sound: String) -> void:
	_heard.append(sound)


func _send(arguments: PackedStringArray, is_awaited: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	_is_awaited = is_awaited
	_has_arrived = false
	_xdotool(arguments)
	while not _has_arrived and Time.get_ticks_msec() < deadline:
		DisplayServer.process_events()
		OS.delay_msec(1)
	if not _has_arrived:
		push_error("no event came of xdotool " + " ".join(arguments))


func _xdotool(arguments: PackedStringArray) -> void:
	if OS.execute("xdotool", arguments) != 0:
		push_error("xdotool could not " + " ".join(arguments))


func _is_move(event: InputEvent, place: Vector2) -> bool:
	return event is InputEventMouseMotion and event.position == place


func _is_button(event: InputEvent, is_pressed: bool) -> bool:
	return event is InputEventMouseButton and event.is_pressed() == is_pressed


func _is_key(event: InputEvent, key: Key, is_pressed: bool) -> bool:
	return event is InputEventKey and event.keycode == key and event.is_pressed() == is_pressed and not event.is_echo()
