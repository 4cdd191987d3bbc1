@tool
extends RefCounted
## The canvas items that flipwire_mesh.gd draws in. Each export rewrites this file.
##
## An item has only one blend mode. The node's own takes all that comes before the first blended
## batch. The rest need items of their own, which get the properties that children do not inherit.

enum Pass { NORMAL, ADD, MULTIPLY, DARKEN }

const Data := preload("flipwire_mesh_data.gd")
## The passes of each blend mode. Godot has no screen, which is a darkening and then an adding.
const PASSES: Array[Array] = [[Pass.NORMAL], [Pass.ADD], [Pass.MULTIPLY], [Pass.DARKEN, Pass.ADD]]
const SHADER := "shader_type canvas_item; render_mode %s; void fragment() { COLOR = %s; }"
## A factor is unshaded, as lights and a CanvasModulate have already acted on what it multiplies.
const FACTOR_MODE := "blend_mul, unshaded"
## By a CanvasItemMaterial's light mode.
const ADD_MODES: Array[String] = ["blend_add", "blend_add, unshaded", "blend_add, light_only"]
## Puts the items behind the node's children.
const FIRST_DRAW_INDEX := -1_000_000

## By their shader's code.
static var _materials: Dictionary = {}

var _node: CanvasItem
var _items: Array[RID] = []
## What each item that is in use draws.
var _passes: Array[Pass] = []
var _filter: int
var _repeat: int
var _is_mask := false
## The node's properties as the items last got them.
var _copied: Array = []


func _init(node: CanvasItem) -> void:
	_node = node


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for item in _items:
			RenderingServer.free_rid(item)


## Call it first in the node's _draw().
func clear(is_pixel_art: bool) -> void:
	for index in _passes.size():
		RenderingServer.canvas_item_clear(_items[index])
	_passes.clear()
	_copied = []
	_is_mask = _clips_children()
	_repeat = _inherited(&"texture_repeat")
	_filter = _inherited(&"texture_filter")
	if is_pixel_art and _filter == CanvasItem.TEXTURE_FILTER_PARENT_NODE:
		_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	RenderingServer.canvas_item_set_default_texture_filter(_node.get_canvas_item(), _filter)


## The items in each of which the next batch must be drawn.
func items_for(blend: Data.Blend) -> Array[RID]:
	var is_blended := blend != Data.Blend.NORMAL
	if is_blended and not RenderingServer.frame_pre_draw.is_connected(_follow_node):
		RenderingServer.frame_pre_draw.connect(_follow_node)
	var items: Array[RID] = []
	# Only what the node's own item holds can clip its children.
	if _is_mask or (not is_blended and _passes.is_empty()):
		items.append(_node.get_canvas_item())
	else:
		for drawing: Pass in PASSES[blend]:
			items.append(_next_item(drawing))
	return items


func _next_item(drawing: Pass) -> RID:
	var index := _passes.size()
	if index == _items.size():
		var item := RenderingServer.canvas_item_create()
		RenderingServer.canvas_item_set_parent(item, _node.get_canvas_item())
		RenderingServer.canvas_item_set_draw_index(item, FIRST_DRAW_INDEX + index)
		_items.append(item)
	_passes.append(drawing)
	return _items[index]


## Godot tells nobody when these properties change, so this looks before each frame is drawn.
func _follow_node() -> void:
	if not _node.is_visible_in_tree():
		return
	if _is_mask != _clips_children():
		_node.queue_redraw()
	var material := _material()
	var light_mode: int = material.light_mode if material is CanvasItemMaterial else 0
	var parameters := _instance_parameters() if material is ShaderMaterial else {}
	var properties := [_node.self_modulate, _node.light_mask, material, light_mode, parameters]
	if properties == _copied:
		return
	_copied = properties
	for index in _passes.size():
		var item := _items[index]
		var own := material if _passes[index] == Pass.NORMAL else _blending(_passes[index], light_mode)
		RenderingServer.canvas_item_set_material(item, own.get_rid() if own else RID())
		RenderingServer.canvas_item_set_self_modulate(item, _node.self_modulate)
		RenderingServer.canvas_item_set_light_mask(item, _node.light_mask)
		RenderingServer.canvas_item_set_default_texture_filter(item, _filter)
		RenderingServer.canvas_item_set_default_texture_repeat(item, _repeat)
		for key: String in parameters:
			RenderingServer.call(&"canvas_item_set_instance_shader_parameter", item, key, parameters[key])


func _clips_children() -> bool:
	return _node.clip_children != CanvasItem.CLIP_CHILDREN_DISABLED


## The first setting on the way up the tree, or 0, which stands for the viewport's.
func _inherited(property: StringName) -> int:
	var node := _node
	while node.get(property) == 0 and _parent_of(node):
		node = _parent_of(node)
	return node.get(property)


func _material() -> Material:
	var node := _node
	while node.use_parent_material and _parent_of(node):
		node = _parent_of(node)
	return node.material


## They came with Godot 4.4, so older ones must not meet their methods' names in code.
func _instance_parameters() -> Dictionary:
	var parameters := {}
	if _node.has_method(&"get_instance_shader_parameter"):
		var item := _node.get_canvas_item()
		var list: Array = RenderingServer.call(&"canvas_item_get_instance_shader_parameter_list", item)
		for parameter: Dictionary in list:
			parameters[parameter.name] = _node.call(&"get_instance_shader_parameter", parameter.name)
	return parameters


static func _parent_of(node: CanvasItem) -> CanvasItem:
	return null if node.top_level else node.get_parent() as CanvasItem


static func _blending(drawing: Pass, light_mode: int) -> Material:
	var code := SHADER % [ADD_MODES[light_mode], "COLOR"]
	if drawing == Pass.MULTIPLY:
		code = SHADER % [FACTOR_MODE, "vec4(mix(vec3(1.0), COLOR.rgb, COLOR.a), 1.0)"]
	elif drawing == Pass.DARKEN:
		code = SHADER % [FACTOR_MODE, "vec4(1.0 - COLOR.rgb * COLOR.a, 1.0)"]
	if code not in _materials:
		var material := ShaderMaterial.new()
		material.shader = Shader.new()
		material.shader.code = code
		_materials[code] = material
	return _materials[code]
