# gdlint:ignore = max-public-methods
extends RefCounted
## What a game may do to a node.

const SWAP := "shader_type canvas_item; void fragment() { COLOR.rgb = COLOR.brg; }"
const GLOW := """shader_type canvas_item;
instance uniform float glow = 0.0;
void fragment() { COLOR.r += glow; }"""

var _node: Node2D
var _grandparent: Node2D


func _init(node: Node2D) -> void:
	_node = node
	_grandparent = node.get_parent().get_parent()


func night() -> void:
	var tint := CanvasModulate.new()
	tint.color = Color(0.4, 0.5, 0.7)
	_grandparent.add_child(tint)


func lamp() -> void:
	night()
	var image := Image.create(24, 16, false, Image.FORMAT_RGBA8)
	image.fill(Color(0.6, 0.4, 0.1))
	var light := PointLight2D.new()
	light.texture = ImageTexture.create_from_image(image)
	_grandparent.add_child(light)


func light_mask() -> void:
	_node.light_mask = 2


func unshaded() -> void:
	_node.material = CanvasItemMaterial.new()
	_node.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED


func modulate() -> void:
	_grandparent.modulate = Color(1.0, 0.5, 0.25)


func self_modulate() -> void:
	_node.self_modulate = Color(0.25, 0.5, 1.0)


func faded_out() -> void:
	_node.self_modulate.a = 0.0


func inherited_linear() -> void:
	_grandparent.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR


func own_nearest() -> void:
	_node.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST


## A node looks for the filter that it inherits only as it enters the tree.
func top_level() -> void:
	_node.top_level = true
	_node.reparent(_grandparent)
	_node.transform = _grandparent.transform


## The viewport shows the second layer alone, and the node moves there.
func visibility_layer() -> void:
	_node.get_viewport().canvas_cull_mask = 2
	for item: CanvasItem in [_node, _node.get_parent(), _grandparent]:
		item.visibility_layer = 2
	_node.position.x = 1


func parent_material() -> void:
	_node.get_parent().material = _shaded(SWAP)
	_node.use_parent_material = true


func glow_material() -> void:
	_node.material = _shaded(GLOW)


func instance_parameter() -> void:
	_node.call(&"set_instance_shader_parameter", "glow", 0.4)


func children() -> void:
	_add_bar(Color.RED, -1).show_behind_parent = true
	_add_bar(Color.GREEN, 7)


func y_sort() -> void:
	_node.y_sort_enabled = true
	_add_bar(Color.YELLOW, -2).size.y = 8


func clip_only() -> void:
	_node.clip_children = CanvasItem.CLIP_CHILDREN_ONLY


func clip_and_draw() -> void:
	_node.clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW


func unclip() -> void:
	_node.clip_children = CanvasItem.CLIP_CHILDREN_DISABLED
	_node.position.x = 1


func _add_bar(color: Color, top: float) -> ColorRect:
	var bar := ColorRect.new()
	bar.color = color
	bar.position = Vector2(-2, top)
	bar.size = Vector2(20, 3)
	_node.add_child(bar)
	return bar


func _shaded(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material
