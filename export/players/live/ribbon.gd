# The operation that bends a picture along a path.


class FwRibbon:
	extends FwBender

	## Each piece of a path is measured along this many chords.
	const CHORDS := 16
	const MAX_RIBS := 65_536
	## An anchor's direction is taken this near to it, as a share of its arm, so that a bend does not mislead.
	const ARM_SHARE := 1e-3

	var _path: PackedFloat64Array
	## The path as a Bézier curve: its first point, and then two handles and an end for each piece.
	var _curve: PackedVector2Array
	## Along the path, to the start of each chord, and last to its end.
	var _distances: PackedFloat64Array
	var _course: PackedFloat64Array

	func prepare() -> bool:
		var has_ribs := numbers.size() == 2 and numbers[0] >= 2 and numbers[0] <= MAX_RIBS
		return has_ribs and is_path(size_of(1)) and size_of(2) == 3

	func draw(matrix: Transform2D, tint: Color) -> void:
		var path := inputs[1].read()
		if path != _path:
			_path = path.duplicate()
			_fit_curve()
			_measure()
		_course = inputs[2].read()
		draw_bent(inputs[0], matrix, tint)

	func draw_face(face: FwSurface.FwFace, blend: int, matrix: Transform2D) -> void:
		var count := int(numbers[0]) - 1
		var ribs: Array[Transform2D] = []
		var shares: PackedVector2Array = []
		for rib in count + 1:
			ribs.append(_rib(float(rib) / count))
		for rib in count:
			var near := float(rib) / count
			var far := (rib + 1.0) / count
			shares.append_array([Vector2(near, 0.0), Vector2(far, 0.0), Vector2(far, 1.0), Vector2(near, 1.0)])
		var colors: PackedColorArray = []
		colors.resize(4 * count)
		for at in range(0, face.corners.size(), 4):
			var top := Vector2(0.0, face.corners[at].y)
			var bottom := Vector2(0.0, face.corners[at + 3].y)
			var corners: PackedVector2Array = []
			for rib in count:
				corners.append_array([ribs[rib] * top, ribs[rib + 1] * top, ribs[rib + 1] * bottom, ribs[rib] * bottom])
			colors.fill(face.colors[at])
			var uvs := FwMatrix.span_quad(face.uvs, at) * shares
			run.painter.surface.add_quads(face.texture, blend, matrix * corners, uvs, colors)

	func move_anchor(anchor: Transform2D) -> Transform2D:
		var place := _bend(anchor.origin)
		return Transform2D(_bend(anchor.origin + anchor.x * ARM_SHARE) - place, anchor.y, place)

	static func is_path(count: int) -> bool:
		return count == ANY_PATH or (count >= 4 and count % 2 == 0)

	func _bend(point: Vector2) -> Vector2:
		return _rib(point.x / numbers[1]) * Vector2(0.0, point.y)

	## The path is a Catmull-Rom curve through its points.
	func _fit_curve() -> void:
		var points: PackedVector2Array = []
		for at in range(0, _path.size(), 2):
			points.append(Vector2(_path[at], _path[at + 1]))
		var last := points.size() - 1
		_curve = [points[0]]
		for piece in last:
			var before := maxi(piece - 1, 0)
			var after := mini(piece + 2, last)
			var from := points[piece]
			var to := points[piece + 1]
			_curve.append(from + (to - points[before]) / (3.0 * (piece + 1 - before)))
			_curve.append(to - (points[after] - from) / (3.0 * (after - piece)))
			_curve.append(to)

	func _measure() -> void:
		var distance := 0.0
		var reached := _curve[0]
		_distances = [0.0]
		for at in range(0, _curve.size() - 1, 3):
			var from := _curve[at]
			var leaving := _curve[at + 1]
			var arriving := _curve[at + 2]
			var to := _curve[at + 3]
			for chord in CHORDS:
				var point := from.bezier_interpolate(leaving, arriving, to, (chord + 1.0) / CHORDS)
				distance += point.distance_to(reached)
				reached = point
				_distances.append(distance)

	## Takes (0, y) of the picture to the ribbon, at a share of the picture's length.
	func _rib(share: float) -> Transform2D:
		var chords := _distances.size() - 1
		var along := lerpf(_course[0], _course[1], share) * _distances[chords]
		var distance := clampf(along, 0.0, _distances[chords])
		var chord := clampi(_distances.bsearch(distance, false) - 1, 0, chords - 1)
		var length := _distances[chord + 1] - _distances[chord]
		var at := 3 * floori(chord / float(CHORDS))
		var t := (chord % CHORDS + ((distance - _distances[chord]) / length if length > 0.0 else 0.0)) / CHORDS
		var place := _curve[at].bezier_interpolate(_curve[at + 1], _curve[at + 2], _curve[at + 3], t)
		var speed := _curve[at].bezier_derivative(_curve[at + 1], _curve[at + 2], _curve[at + 3], t)
		var way := speed.normalized() if speed.length() > 1e-12 else Vector2.RIGHT
		return Transform2D(way, Vector2(-way.y, way.x) * _course[2], place + way * (along - distance))
