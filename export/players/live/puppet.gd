# The operation that draws a puppet's parts on its bones.


## The points of a skin that the same bones pull, so that Godot can move them all in one call for each bone.
class FwPatch:
	var bones: PackedInt32Array
	var points: PackedVector2Array
	## For each bone, its share at each point of the pull of itself and the bones before it.
	var shares: Array[PackedFloat64Array]
	## Where its points start among the skin's.
	var first: int

	func _init(own: PackedInt32Array) -> void:
		bones = own
		for bone in bones:
			shares.append(PackedFloat64Array())

	func add(point: Vector2, weights: PackedFloat64Array) -> void:
		var sum := 0.0
		for pull in weights.size():
			sum += weights[pull]
			shares[pull].append(weights[pull] / sum)
		points.append(point)

	func posed(moves: Array[Transform2D]) -> PackedVector2Array:
		var places := moves[bones[0]] * points
		for pull in range(1, bones.size()):
			var pulled := moves[bones[pull]] * points
			var share := shares[pull]
			for index in places.size():
				places[index] = places[index].lerp(pulled[index], share[index])
		return places

	## The mix of the bones' moves that one point takes.
	func move_of(index: int, moves: Array[Transform2D]) -> Transform2D:
		var move := moves[bones[0]]
		for pull in range(1, bones.size()):
			for column in 3:
				move[column] = move[column].lerp(moves[bones[pull]][column], shares[pull][index])
		return move


## A bent part's mesh, which all players share.
class FwSkin:
	const POINT_STEPS := 32.0
	const MAX_OFFSETS := 64

	var patches: Array[FwPatch]
	## At rest, patch by patch.
	var points: PackedVector2Array
	## How many bones its rig must have.
	var bone_count := 0
	var is_sound: bool
	var _indices: PackedInt32Array
	## The same indices, by how many points come before the skin's in a batch.
	var _shifted: Dictionary = {}

	func _init(binding: PackedFloat64Array) -> void:
		var row := FwData.FwRow.new(binding.slice(1), [])
		var by_bones := {}
		var homes: Array[FwPatch] = []
		var places: PackedInt32Array = []
		for index in row.count():
			homes.append(_read_point(row, by_bones))
			places.append(homes[-1].points.size() - 1)
		patches.assign(by_bones.values())
		for patch in patches:
			patch.first = points.size()
			points.append_array(patch.points)
		row.expect(not points.is_empty())
		while row.is_sound and not row.is_used_up():
			var quad: PackedInt32Array = []
			for corner in 4:
				var point := row.index_below(homes.size())
				quad.append(homes[point].first + places[point])
			for corner in FwSurface.TRIANGLES:
				_indices.append(quad[corner])
		is_sound = row.is_sound
		if is_sound:
			_pad()

	func indices_from(first: int) -> PackedInt32Array:
		if first not in _shifted:
			if _shifted.size() == MAX_OFFSETS:
				_shifted.clear()
			var indices := _indices.duplicate()
			for at in indices.size():
				indices[at] += first
			_shifted[first] = indices
		return _shifted[first]

	## Returns the patch that it has joined.
	func _read_point(row: FwData.FwRow, by_bones: Dictionary) -> FwPatch:
		var point := row.pair() / POINT_STEPS
		var bones: PackedInt32Array = []
		var weights: PackedFloat64Array = []
		for pull in row.count():
			bones.append(row.index_below(1 << 30))
			weights.append(row.number())
			bone_count = maxi(bone_count, bones[-1] + 1)
		row.expect(not bones.is_empty())
		if bones not in by_bones:
			by_bones[bones] = FwPatch.new(bones)
		var patch: FwPatch = by_bones[bones]
		patch.add(point, weights)
		return patch

	## A batch takes its points in fours.
	func _pad() -> void:
		var last := patches[-1]
		var weights := PackedFloat64Array(Array(last.bones).map(func(_bone: int) -> float: return 1.0))
		while points.size() % 4 != 0:
			last.add(points[-1], weights)
			points.append(points[-1])


## One of a puppet's pictures. Without a skin it is rigid.
class FwPart:
	extends FwBender

	var art: FwOperation
	var bone: int
	var skin: FwSkin
	## The puppet's.
	var moves: Array[Transform2D]
	var _colors: PackedColorArray

	func draw_face(face: FwSurface.FwFace, blend: int, _matrix: Transform2D) -> void:
		var points: PackedVector2Array = []
		for patch in skin.patches:
			points.append_array(patch.posed(moves))
		_colors.resize(points.size())
		for at in range(0, face.corners.size(), 4):
			var to_uvs := FwMatrix.span_quad(face.uvs, at) * FwMatrix.inverse(FwMatrix.span_quad(face.corners, at))
			var batch := run.painter.surface.batch_for(face.texture, blend)
			_colors.fill(face.colors[at])
			batch.add(points, to_uvs * skin.points, _colors, skin.indices_from(batch.points.size()))

	## It goes with the nearest point.
	func move_anchor(anchor: Transform2D) -> Transform2D:
		var least := INF
		var home := skin.patches[0]
		var nearest := 0
		for patch in skin.patches:
			for index in patch.points.size():
				var squared := patch.points[index].distance_squared_to(anchor.origin)
				if squared < least:
					least = squared
					home = patch
					nearest = index
		return home.move_of(nearest, moves) * anchor


class FwPuppet:
	extends FwOperation

	var _skeleton: FwSkeleton
	var _parts: Array[FwPart]
	## For each bone, its matrix into the player's space, and how it has moved there from rest.
	var _matrices: Array[Transform2D]
	var _moves: Array[Transform2D]
	## The parts as they are drawn, and the pose's numbers that gave that order.
	var _sorted: Array[FwPart]
	var _depth_places: PackedInt32Array
	var _depths: PackedFloat64Array

	func prepare() -> bool:
		_skeleton = FwSkeleton.of(self, [])
		if not _skeleton or inputs.size() % 2 == 1 or numbers.size() != 1:
			return false
		_matrices.assign(_skeleton.from_rest)
		_moves.assign(_skeleton.from_rest)
		for at in range(2, inputs.size(), 2):
			if not inputs[at + 1] is FwConstant or not _add_part(inputs[at], inputs[at + 1].numbers):
				return false
		if not are_below(numbers, _parts.size() + 1):
			return false
		_sorted = _parts.duplicate()
		for part: FwPart in _parts.slice(0, int(numbers[0])):
			if part.bone >= 0:
				_depth_places.append(part.bone * POSE_SIZE + DEPTH)
				_depths.append(0.0)
		return true

	func draw(matrix: Transform2D, tint: Color) -> void:
		var pose := inputs[1].read()
		var painter := run.painter
		var outer := painter.bender
		_find_moves(pose, matrix)
		if _note_depths(pose):
			_sort(pose)
		for part in _sorted:
			var bone := part.bone
			painter.bender = part if part.skin else null
			if bone < 0:
				part.art.draw(matrix, tint)
			else:
				var faded := Color(tint, tint.a * clampf(pose[bone * POSE_SIZE + OPACITY], 0.0, 1.0))
				part.art.draw(Transform2D.IDENTITY if part.skin else _moves[bone], faded)
		painter.bender = outer

	func _add_part(art: FwOperation, binding: PackedFloat64Array) -> bool:
		if binding.is_empty() or not are_below([binding[0] + 1], _moves.size() + 1):
			return false
		var part := FwPart.new()
		part.run = run
		part.art = art
		part.bone = int(binding[0])
		part.moves = _moves
		part.skin = run.program.skin_of(binding) if binding.size() > 1 else null
		_parts.append(part)
		return not part.skin or (part.skin.is_sound and part.skin.bone_count <= _moves.size())

	func _find_moves(pose: PackedFloat64Array, outer: Transform2D) -> void:
		var parents := _skeleton.parents
		var from_rest := _skeleton.from_rest
		for bone in _skeleton.in_order:
			var parent := parents[bone]
			var matrix := (outer if parent < 0 else _matrices[parent]) * FwMatrix.compose(pose, bone * POSE_SIZE)
			_matrices[bone] = matrix
			_moves[bone] = matrix * from_rest[bone]

	## Returns whether any has changed.
	func _note_depths(pose: PackedFloat64Array) -> bool:
		var has_changed := false
		for index in _depths.size():
			if _depths[index] != pose[_depth_places[index]]:
				_depths[index] = pose[_depth_places[index]]
				has_changed = true
		return has_changed

	## By depth, and then in their own order.
	func _sort(pose: PackedFloat64Array) -> void:
		var ranks: Array[Array] = []
		for index in int(numbers[0]):
			var bone := _parts[index].bone
			ranks.append([0.0 if bone < 0 else pose[bone * POSE_SIZE + DEPTH], index])
		ranks.sort()
		for place in ranks.size():
			_sorted[place] = _parts[ranks[place][1]]
