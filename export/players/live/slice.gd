# The operation that stretches a panel, and keeps its borders as they are.


## Its numbers begin with the four edges of the three bands on each axis, as they were baked.
class FwSlice:
	extends FwBender

	const PIVOT_AT := 8

	## The same edges now.
	var _cuts: PackedFloat64Array

	func prepare() -> bool:
		_cuts.resize(PIVOT_AT)
		return numbers.size() == PIVOT_AT + 2 and size_of(1) == 2

	func draw(matrix: Transform2D, tint: Color) -> void:
		var sides := inputs[1].read()
		for axis in 2:
			var at := 4 * axis
			var first := numbers[at + 1] - numbers[at]
			var last := numbers[at + 3] - numbers[at + 2]
			var shrink := sides[axis] / (first + last) if first + last > sides[axis] else 1.0
			_cuts[at] = -numbers[PIVOT_AT + axis] * sides[axis]
			_cuts[at + 3] = _cuts[at] + sides[axis]
			_cuts[at + 1] = _cuts[at] + first * shrink
			_cuts[at + 2] = _cuts[at + 3] - last * shrink
		draw_bent(inputs[0], matrix, tint)

	func draw_face(face: FwSurface.FwFace, blend: int, matrix: Transform2D) -> void:
		var grid := run.program.grid
		var snaps := grid > 0.0 and absf(matrix.x.x * matrix.x.y) < NUDGE
		var corners: PackedVector2Array = []
		for corner in face.corners:
			var place := matrix * Vector2(_stretch(corner.x, 0), _stretch(corner.y, 4))
			corners.append((place / grid + Vector2.ONE * (0.5 + NUDGE)).floor() * grid if snaps else place)
		run.painter.surface.add_quads(face.texture, blend, corners, face.uvs, face.colors)

	## It keeps its direction.
	func move_anchor(anchor: Transform2D) -> Transform2D:
		anchor.origin = Vector2(_stretch(anchor.origin.x, 0), _stretch(anchor.origin.y, 4))
		return anchor

	## `at` is where the edges of the place's axis start.
	func _stretch(place: float, at: int) -> float:
		var band := at + (2 if place > numbers[at + 2] else 1 if place > numbers[at + 1] else 0)
		var width := numbers[band + 1] - numbers[band]
		return _cuts[band] + (place - numbers[band]) * ((_cuts[band + 1] - _cuts[band]) / width if width > 0.0 else 1.0)
