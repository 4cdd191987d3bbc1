extends Node
## Saves the manual's lit scene as lit.png.


func _ready() -> void:
	for frame in 3:
		await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png("res://lit.png")
	get_tree().quit()
