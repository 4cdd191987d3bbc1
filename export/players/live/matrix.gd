# What Transform2D lacks. Its numbers have 32 bits, so it serves for space and never for time.

const RADIANS := PI / 180


class FwMatrix:
	## The matrix of five numbers: x, y, degrees, and the scale along each axis.
	static func compose(parts: PackedFloat64Array, at: int) -> Transform2D:
		var scale := Vector2(parts[at + 3], parts[at + 4])
		return Transform2D(parts[at + 2] * RADIANS, scale, 0.0, Vector2(parts[at], parts[at + 1]))

	## It is not finite if there is none.
	static func inverse(matrix: Transform2D) -> Transform2D:
		if matrix.x.cross(matrix.y) == 0.0:
			return Transform2D(Vector2.INF, Vector2.INF, Vector2.INF)
		return matrix.affine_inverse()

	## The matrix that takes the unit square to the quad whose corners start at `at`.
	static func span_quad(corners: PackedVector2Array, at: int) -> Transform2D:
		var first := corners[at]
		return Transform2D(corners[at + 1] - first, corners[at + 3] - first, first)
