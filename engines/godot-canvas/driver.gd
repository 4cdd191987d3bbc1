extends Node2D
## Makes the same changes to a paused mesh and to a Sprite2D of Flipwire's render: godot -- CASE...
## A case is CLIP-CHANGE-CHANGE..., and leaves CASE.mesh.png and CASE.sprite.png. Each change is a
## method of changes.gd. Every image that the folder held is also saved as Godot imported it.

const Changes := preload("changes.gd")
const Player := preload("flipwire_mesh.gd")


func _ready() -> void:
	for file in DirAccess.get_files_at("res://"):
		if file.ends_with(".png"):
			load("res://" + file).get_image().save_png("res://imported-" + file)
	var nodes := {}
	for case in OS.get_cmdline_user_args():
		var clip := case.get_slice("-", 0)
		nodes[case + ".mesh"] = _staged(_mesh(clip))
		nodes[case + ".sprite"] = _staged(_sprite(clip))
	# Each change comes after a frame has been drawn, so that it cannot ride on the first _draw().
	for step in range(1, 3):
		await _draw_frames()
		for shot: String in nodes:
			var words := shot.get_basename().split("-")
			if step < words.size():
				Changes.new(nodes[shot]).call(words[step])
	await _draw_frames()
	for shot: String in nodes:
		nodes[shot].get_viewport().get_texture().get_image().save_png("res://%s.png" % shot)
	get_tree().quit()


func _draw_frames() -> void:
	for frame in 2:
		await get_tree().process_frame
		await RenderingServer.frame_post_draw


func _mesh(clip: String) -> Node2D:
	var mesh := Player.new()
	mesh.file = "res://parts.flipmesh"
	mesh.play(clip)
	mesh.process_mode = PROCESS_MODE_DISABLED
	return mesh


func _sprite(clip: String) -> Node2D:
	var sprite := Sprite2D.new()
	sprite.texture = load("res://%s.png" % clip)
	sprite.centered = false
	return sprite


## Gives the node a viewport of its own, a parent, and a grandparent that enlarges it.
func _staged(node: Node2D) -> Node2D:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(80, 80)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	var grandparent := Node2D.new()
	grandparent.position = Vector2(8, 8)
	grandparent.scale = Vector2(4, 4)
	var parent := Node2D.new()
	parent.add_child(node)
	grandparent.add_child(parent)
	viewport.add_child(grandparent)
	add_child(viewport)
	return node
