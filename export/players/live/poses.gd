# Operations on poses. A pose is eight numbers for each bone.

enum { X, Y, ROTATION, SCALE_X, SCALE_Y, OPACITY, DEPTH, FRAME, POSE_SIZE }

## Points this close give no direction that is more than rounding error.
const SAME_PIXELS := 1e-4


class FwPose:
	## The same turn, from -180° to 180°.
	static func shorter_way(degrees: float) -> float:
		return degrees if absf(degrees) <= 180.0 else degrees - floorf((degrees + 180.0) / 360.0) * 360.0

	## Mixes the numbers from `start` to `end`. Most are the same in both poses.
	static func mix(pose: PackedFloat64Array, other: PackedFloat64Array, start: int, end: int, amount: float) -> void:
		for at in range(start, end):
			if pose[at] == other[at]:
				continue
			var channel := at % POSE_SIZE
			if amount == 1.0 or (channel >= DEPTH and amount > 0.5):
				pose[at] = other[at]
			elif channel == ROTATION:
				pose[at] += shorter_way(other[at] - pose[at]) * amount
			elif channel < DEPTH:
				pose[at] = lerpf(pose[at], other[at], amount)

	## Turns the bone whose numbers start at `at` towards a point in rig space. `above` is its parent's matrix.
	static func aim(pose: PackedFloat64Array, at: int, above: Transform2D, point: Vector2) -> void:
		var way := FwMatrix.inverse(above) * point - Vector2(pose[at], pose[at + Y])
		var distance := way.length()
		if distance > SAME_PIXELS and distance < INF:
			var degrees := (-way if pose[at + SCALE_X] < 0.0 else way).angle() / RADIANS
			pose[at + ROTATION] += shorter_way(degrees - pose[at + ROTATION])


## The bones of a rig, which all players share.
class FwSkeleton:
	enum { IN_ORDER, PARENT, LENGTH, FROM_REST, BONE_SIZE = 9 }

	## Each after its parent.
	var in_order: PackedInt32Array
	var parents: PackedInt32Array
	var lengths: PackedFloat64Array
	## The inverse of each one's matrix at rest.
	var from_rest: Array[Transform2D]
	var is_sound: bool

	func _init(numbers: PackedFloat64Array) -> void:
		var row := FwData.FwRow.new(numbers, [])
		var count := floori(numbers.size() / float(BONE_SIZE))
		for bone in count:
			in_order.append(row.index_below(count))
			parents.append(row.index_below(count, -1))
			lengths.append(row.number())
			from_rest.append(Transform2D(row.pair(), row.pair(), row.pair()))
		var placed := {-1: true}
		for bone in in_order:
			row.expect(bone not in placed and parents[bone] in placed)
			placed[bone] = true
		is_sound = row.is_used_up()

	## From a bone's space to rig space. Bone -1 is rig space itself.
	func matrix_of(pose: PackedFloat64Array, bone: int) -> Transform2D:
		var matrix := Transform2D.IDENTITY
		while bone >= 0:
			matrix = FwMatrix.compose(pose, bone * POSE_SIZE) * matrix
			bone = parents[bone]
		return matrix

	## The first input of an operation whose second is a pose, or null if they and these bones do not fit together.
	static func of(operation: FwOperation, bones: PackedFloat64Array) -> FwSkeleton:
		if operation.inputs.size() < 2 or not operation.inputs[0] is FwConstant:
			return null
		var skeleton := operation.run.program.skeleton_of(operation.inputs[0].numbers)
		var count := skeleton.parents.size()
		var fits := operation.size_of(1) == count * POSE_SIZE and FwOperation.are_below(bones, count)
		return skeleton if skeleton.is_sound and fits else null


class FwAdjust:
	extends FwOperation

	func prepare() -> bool:
		size = size_of(0)
		return inputs.size() == 2 and size_of(1) == numbers.size() and are_below(numbers, size)

	func compute() -> void:
		var changes := inputs[1].read()
		value = inputs[0].read().duplicate()
		for index in numbers.size():
			var at := int(numbers[index])
			var channel := at % POSE_SIZE
			if channel < SCALE_X:
				value[at] += changes[index]
			elif channel < DEPTH:
				value[at] *= changes[index]
			else:
				value[at] = changes[index]


class FwOverlay:
	extends FwOperation

	func prepare() -> bool:
		size = size_of(0)
		var are_poses := size >= 0 and size_of(1) == size and (inputs.size() < 4 or size_of(3) == size)
		return are_poses and size_of(2) > 0 and are_below(numbers, floori(size / float(POSE_SIZE)))

	func compute() -> void:
		var over := inputs[1].read()
		var amount := inputs[2].read()[0]
		value = inputs[0].read().duplicate()
		for bone in numbers:
			var at := int(bone) * POSE_SIZE
			if inputs.size() > 3:
				_add(at, over, inputs[3].read(), amount)
			else:
				FwPose.mix(value, over, at, at + POSE_SIZE, amount)

	## Adds how far one bone is from rest.
	func _add(start: int, over: PackedFloat64Array, rest: PackedFloat64Array, amount: float) -> void:
		for at in range(start, start + POSE_SIZE):
			if over[at] == rest[at]:
				continue
			if at < start + SCALE_X:
				value[at] += (over[at] - rest[at]) * amount
			elif at < start + DEPTH:
				value[at] *= 1.0 if rest[at] == 0.0 else lerpf(1.0, over[at] / rest[at], amount)
			elif amount > 0.5:
				value[at] = over[at]


class FwJoint:
	extends FwOperation

	var _skeleton: FwSkeleton

	func prepare() -> bool:
		_skeleton = FwSkeleton.of(self, numbers)
		set_size(3)
		return _skeleton != null and numbers.size() == 1 and size_of(2) > 0

	func compute() -> void:
		var bone := int(numbers[0])
		var matrix := _skeleton.matrix_of(inputs[1].read(), bone)
		var place := matrix * Vector2(inputs[2].read()[0] * _skeleton.lengths[bone], 0.0)
		value[0] = place.x
		value[1] = place.y
		# Rounding must not turn 180° into -180°.
		value[2] = atan2(0.0 if absf(matrix.x.y) < 1e-6 * absf(matrix.x.x) else matrix.x.y, matrix.x.x) / RADIANS


## Inverse kinematics.
class FwReach:
	extends FwOperation

	var _skeleton: FwSkeleton
	var _bone: int
	var _parent: int
	## Where the parent's numbers start in a pose, and the bone's.
	var _upper: int
	var _lower: int
	## 1 to bend clockwise, -1 not to, and 0 to turn the bone alone.
	var _side: float
	## The rotation at which the limb is straight.
	var _straight := 0.0

	func prepare() -> bool:
		if numbers.size() < 2 or size_of(2) != 2:
			return false
		_skeleton = FwSkeleton.of(self, numbers.slice(0, 1) + numbers.slice(2))
		if not _skeleton:
			return false
		size = size_of(1)
		_bone = int(numbers[0])
		_parent = _skeleton.parents[_bone]
		_upper = _parent * POSE_SIZE
		_lower = _bone * POSE_SIZE
		_side = numbers[1]
		return _side == 0 or _parent >= 0

	func compute() -> void:
		var pose := inputs[1].read()
		var pair := inputs[2].read()
		var target := Vector2(pair[0], pair[1])
		value = pose.duplicate()
		if _side == 0.0:
			FwPose.aim(value, _lower, _skeleton.matrix_of(value, _parent), target)
		else:
			_bend_limb(FwMatrix.inverse(_skeleton.matrix_of(value, _skeleton.parents[_parent])) * target)
		# These children keep pointing as they did.
		for index in range(2, numbers.size()):
			var child := int(numbers[index])
			var at := child * POSE_SIZE
			var above := _skeleton.matrix_of(value, _bone)
			var origin := above * Vector2(value[at], value[at + Y])
			FwPose.aim(value, at, above, origin + _skeleton.matrix_of(pose, child).x)

	## The target is in the space of the parent's parent.
	func _bend_limb(target: Vector2) -> void:
		var way := target - Vector2(value[_upper], value[_upper + Y])
		var distance := way.length()
		if not distance < INF:
			return
		var bend := _find_bend(distance)
		var span := _span(bend)
		value[_lower + ROTATION] += FwPose.shorter_way(_straight + _side * bend - value[_lower + ROTATION])
		if distance > SAME_PIXELS and span.length() > SAME_PIXELS:
			var degrees := (way.angle() - span.angle()) / RADIANS
			value[_upper + ROTATION] += FwPose.shorter_way(degrees - value[_upper + ROTATION])

	## It also sets `_straight`.
	func _find_bend(distance: float) -> float:
		var x := value[_lower]
		var y := value[_lower + Y]
		var across := absf(value[_upper + SCALE_X])
		var down := absf(value[_upper + SCALE_Y])
		var first := sqrt(x * x + y * y)
		var second := absf(_skeleton.lengths[_bone] * value[_lower + SCALE_X])
		if first * second * (across + down) == 0.0:
			_straight = value[_lower + ROTATION]
			return 0.0
		_straight = (atan2(-y, -x) if value[_lower + SCALE_X] < 0.0 else atan2(y, x)) / RADIANS
		if across != down:
			return _search_for_bend(distance)
		var third := distance / across
		var cosine := (third * third - first * first - second * second) / (2.0 * first * second)
		return acos(clampf(cosine, -1.0, 1.0)) / RADIANS

	## An uneven scale puts the tip on an ellipse, for which the law of cosines does not hold.
	func _search_for_bend(distance: float) -> float:
		var best := 0.0
		var least := INF
		var was_short := true
		for degrees in 181:
			var miss := _span(degrees).length() - distance
			if miss < 0.0 and not was_short:
				return _halve(degrees - 1, distance)
			was_short = miss < 0.0
			if absf(miss) < least:
				best = degrees
				least = absf(miss)
		return best

	## Closes in on the bend, within the next degree, past which the tip falls short.
	func _halve(bend: float, distance: float) -> float:
		var stride := 0.5
		while stride > 1e-5:
			if _span(bend + stride).length() >= distance:
				bend += stride
			stride /= 2.0
		return bend

	## Where a bend puts the tip, before the parent turns.
	func _span(bend: float) -> Vector2:
		var length := _skeleton.lengths[_bone] * value[_lower + SCALE_X]
		var angle := (_straight + _side * bend) * RADIANS
		var x := (value[_lower] + cos(angle) * length) * value[_upper + SCALE_X]
		return Vector2(x, (value[_lower + Y] + sin(angle) * length) * value[_upper + SCALE_Y])


## Bones that each turn towards a point, after those above them have.
class FwBranch:
	## Each after its parent.
	var bones: PackedInt32Array
	var lengths: PackedFloat64Array
	var _skeleton: FwSkeleton
	## The place of each one's parent among them, or -1.
	var _parents: PackedInt32Array
	## Of each one's parent, in rig space.
	var _matrices: Array[Transform2D]

	func _init(skeleton: FwSkeleton, own: PackedFloat64Array) -> void:
		_skeleton = skeleton
		for bone in own:
			_parents.append(bones.find(skeleton.parents[int(bone)]))
			_matrices.append(Transform2D.IDENTITY)
			bones.append(int(bone))
			lengths.append(skeleton.lengths[int(bone)])

	## The matrix of a bone's parent. Those before it must have been asked for.
	func above(pose: PackedFloat64Array, index: int) -> Transform2D:
		var parent := _parents[index]
		if parent < 0:
			_matrices[index] = _skeleton.matrix_of(pose, _skeleton.parents[bones[index]])
		else:
			_matrices[index] = _matrices[parent] * FwMatrix.compose(pose, bones[parent] * POSE_SIZE)
		return _matrices[index]


## The points that follow the tips of swaying bones.
class FwFollow:
	extends FwMemory

	var _branch: FwBranch

	func prepare() -> bool:
		if numbers.size() < 5 or size_of(2) != 2:
			return false
		var skeleton := FwSkeleton.of(self, numbers.slice(4))
		if skeleton:
			_branch = FwBranch.new(skeleton, numbers.slice(4))
			remember(2 * _branch.bones.size(), 4 * _branch.bones.size())
		return skeleton != null

	func start() -> void:
		after.fill(0.0)
		_swing(true)

	func step() -> void:
		_swing(false)

	func _swing(is_start: bool) -> void:
		var blown := inputs[2].read()
		var pose := inputs[1].read().duplicate()
		var bones := _branch.bones
		# The children hang from where a point is now, and not from where it is about to be.
		var points := after if is_start else before
		for index in bones.size():
			var at := bones[index] * POSE_SIZE
			var length := _branch.lengths[index]
			var above := _branch.above(pose, index)
			var tip := above * (FwMatrix.compose(pose, at) * Vector2(length, 0.0))
			if is_start:
				after[2 * index] = tip.x + blown[0]
				after[2 * index + 1] = tip.y + blown[1]
			else:
				step_spring(2 * index, tip.x + blown[0])
				step_spring(2 * index + 1, tip.y + blown[1])
			if index + 1 < bones.size() and length > 0.0:
				FwPose.aim(pose, at, above, Vector2(points[2 * index], points[2 * index + 1]))


class FwAim:
	extends FwOperation

	var _branch: FwBranch

	func prepare() -> bool:
		var skeleton := FwSkeleton.of(self, numbers)
		if skeleton:
			_branch = FwBranch.new(skeleton, numbers)
		size = size_of(1)
		return skeleton != null and inputs.size() == 3 and size_of(2) == 2 * numbers.size()

	func compute() -> void:
		var points := inputs[2].read()
		var bones := _branch.bones
		value = inputs[1].read().duplicate()
		for index in bones.size():
			var above := _branch.above(value, index)
			if _branch.lengths[index] > 0.0:
				FwPose.aim(value, bones[index] * POSE_SIZE, above, Vector2(points[2 * index], points[2 * index + 1]))
