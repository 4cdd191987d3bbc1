# What a picture inherits from the operations that draw it, besides its matrix and its tint.


## Something that draws each quad of a picture in another shape.
class FwBender:
	extends FwOperation

	func draw_face(_face: FwSurface.FwFace, _blend: int, _matrix: Transform2D) -> void:
		pass

	## The anchor's x axis is its arm.
	func move_anchor(anchor: Transform2D) -> Transform2D:
		return anchor

	func draw_bent(picture: FwOperation, matrix: Transform2D, tint: Color) -> void:
		var painter := run.painter
		var outer := painter.bender
		painter.bender = self
		picture.draw(matrix, tint)
		painter.bender = outer


class FwPainter:
	var surface: FwSurface
	## Whether quads are wanted, or else anchors.
	var is_drawing := false
	## For the tracks that have normal blending.
	var blend := 0
	var bender: FwBender
	## By name, the anchors that have it, in order.
	var anchors: Dictionary = {}

	func add_anchor(anchor_name: String, anchor: Transform2D) -> void:
		if anchor_name not in anchors:
			anchors[anchor_name] = []
		anchors[anchor_name].append(Transform2D(anchor.x.angle(), anchor.origin))
