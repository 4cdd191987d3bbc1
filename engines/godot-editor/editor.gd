@tool
extends EditorPlugin
## Uses the editor as a designer would, saves level.tscn, and prints what it sees: godot --editor -- edit

const Player := preload("live/flipwire_mesh.gd")
const SCENE := "res://level.tscn"


func _ready() -> void:
	if "edit" not in OS.get_cmdline_user_args():
		return
	await _until(func() -> bool: return Engine.get_process_frames() > 30)
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	EditorInterface.open_scene_from_path(SCENE)
	await _until(func() -> bool: return EditorInterface.get_edited_scene_root() != null)
	var level := EditorInterface.get_edited_scene_root()
	var panel: Player = level.get_node("Panel")
	await _watch(panel, level.get_node("Slider"))
	await _use_inspector(panel)
	_export_again(panel)
	_saved()
	get_tree().quit()


func _watch(panel: Player, slider: Node) -> void:
	var before := _saved()
	await _until(func() -> bool: return slider.finished)
	await _until(func() -> bool: return not slider.finished and panel.time > 0.5)
	print("saw playing change the scene: ", _saved() != before)


func _use_inspector(panel: Player) -> void:
	EditorInterface.edit_node(panel)
	await _until(func() -> bool: return "controls/hit" in _fields())
	var fields := _fields()
	for property: String in fields:
		if property.begins_with("controls/") or property.begins_with("speed"):
			print("saw %s as %s" % [property, fields[property].get_class()])
	var dial: Range = fields["controls/speed"].find_children("", "EditorSpinSlider", true, false)[0]
	print("saw a range from %d to %d" % [dial.min_value, dial.max_value])
	dial.value = 0.5
	_fields()["controls/position"].emit_changed("controls/position", Vector2(3, 4))
	var box: CheckBox = _fields()["controls/hit"].find_children("", "CheckBox", true, false)[0]
	box.button_pressed = true
	box.pressed.emit()
	print("saw the state ", panel.state("mood"))


func _export_again(panel: Player) -> void:
	DirAccess.copy_absolute("res://live/newer.flipmesh", panel.file)
	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	print("saw the new export start ink at ", panel.get("ink").to_html())


## The inspector's fields, by their properties.
func _fields() -> Dictionary:
	var fields := {}
	for field: EditorProperty in EditorInterface.get_inspector().find_children("", "EditorProperty", true, false):
		fields[String(field.get_edited_property())] = field
	return fields


func _saved() -> String:
	EditorInterface.save_scene_as(SCENE, false)
	return FileAccess.get_file_as_string(SCENE)


func _until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame
