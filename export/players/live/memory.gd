# Operations that remember: they step 120 times a second, and show a straight line from one step to the next.

const STEPS_A_SECOND := 120.0


## Its value is the first of the numbers that it remembers.
class FwMemory:
	extends FwOperation

	## At each end of the last step.
	var before: PackedFloat64Array
	var after: PackedFloat64Array

	func remember(shown: int, count: int) -> void:
		set_size(shown)
		after.resize(count)
		is_timed = false
		run.memories.append(self)

	## Sets `after` as it is at time 0.
	func start() -> void:
		after.fill(0.0)

	## Moves `after` on.
	func step() -> void:
		pass

	func compute() -> void:
		var share := run.share
		for index in size:
			value[index] = lerpf(before[index], after[index], share)

	## Steps one place towards its target, by the spring that `numbers` begin with. The speeds follow the places.
	func step_spring(place: int, target: float) -> void:
		var distance := after[place] - target
		var speed := after[size + place]
		var next := target + numbers[0] * distance + numbers[1] * speed
		var next_speed := numbers[2] * distance + numbers[3] * speed
		# Subnormal numbers are slow.
		after[place] = 0.0 if absf(next) < 1e-30 else next
		after[size + place] = 0.0 if absf(next_speed) < 1e-30 else next_speed


class FwSpring:
	extends FwMemory

	func prepare() -> bool:
		if size_of(0) < 1 or numbers.size() != 4:
			return false
		remember(size_of(0), 2 * size_of(0))
		return true

	func start() -> void:
		var targets := inputs[0].read()
		after.fill(0.0)
		for index in size:
			after[index] = targets[index]

	func step() -> void:
		var targets := inputs[0].read()
		for index in size:
			step_spring(index, targets[index])


class FwIntegrate:
	extends FwMemory

	func prepare() -> bool:
		remember(1, 1)
		return size_of(0) > 0 and numbers.size() == 2

	func step() -> void:
		after[0] = clampf(after[0] + inputs[0].read()[0] * (1.0 / STEPS_A_SECOND), numbers[0], numbers[1])


## It remembers each joint's place, and then each one's speed.
class FwChain:
	extends FwMemory

	const MAX_LINKS := 4096
	const SUBSTEPS := 8
	const SUBSTEP_SECONDS := 1.0 / STEPS_A_SECOND / SUBSTEPS
	const BEND_DAMPING := 0.05
	const MOST_REACH := 1.005

	var _links: int
	var _link_length: float
	var _give: float
	var _kept_speed: float
	var _floor: float
	## Where a substep takes the joints.
	var _places: PackedFloat64Array

	func prepare() -> bool:
		if numbers.size() != 5 or numbers[0] < 1 or numbers[0] > MAX_LINKS:
			return false
		_links = int(numbers[0])
		_link_length = numbers[1]
		_give = numbers[2]
		_kept_speed = numbers[3]
		_floor = numbers[4]
		remember(2 * _links + 2, 4 * _links + 4)
		_places.resize(size)
		return size_of(0) == 2 and size_of(1) == 2 and size_of(2) == 2 and size_of(3) > 0

	func start() -> void:
		var from := inputs[0].read()
		var to := inputs[1].read()
		var x := to[0] - from[0]
		var y := to[1] - from[1]
		var distance := sqrt(x * x + y * y)
		var is_pinned := inputs[3].read()[0] >= 0.5
		var hangs := not is_pinned and distance <= 1e-12
		var share := 1.0 / _links if is_pinned else _link_length / distance
		after.fill(0.0)
		for joint in _links + 1:
			after[2 * joint] = from[0] + (0.0 if hangs else x * share) * joint
			after[2 * joint + 1] = from[1] + (_link_length if hangs else y * share) * joint

	func step() -> void:
		var from := inputs[0].read()
		var to := inputs[1].read()
		var push := inputs[2].read()
		var is_pinned := inputs[3].read()[0] >= 0.5
		for substep in SUBSTEPS:
			var share := (substep + 1.0) / SUBSTEPS
			for axis in 2:
				_drift(axis, push[axis] * SUBSTEP_SECONDS)
				_places[axis] = lerpf(before[axis], from[axis], share)
				if is_pinned:
					_places[size - 2 + axis] = lerpf(before[size - 2 + axis], to[axis], share)
			_pull(is_pinned)
			if _floor < INF:
				_land(size - 2 if is_pinned else size)
			for at in size:
				after[size + at] = (_places[at] - after[at]) / SUBSTEP_SECONDS
				after[at] = _places[at]
			if _give == 0.0 and not is_pinned:
				_keep_in_reach()
			_damp_bends()

	func _drift(axis: int, gain: float) -> void:
		var seconds := _kept_speed * SUBSTEP_SECONDS
		for at in range(axis, size, 2):
			_places[at] = after[at] + (after[size + at] + gain) * seconds

	func _pull(is_pinned: bool) -> void:
		var held_link := size - 4 if is_pinned else -1
		for at in range(0, size - 2, 2):
			var x := _places[at + 2] - _places[at]
			var y := _places[at + 3] - _places[at + 1]
			var distance := sqrt(x * x + y * y)
			var excess := distance - _link_length
			if excess < 0.0:
				if is_pinned:
					continue
				var was_x := after[at + 2] - after[at]
				var was_y := after[at + 3] - after[at + 1]
				excess = minf(distance - minf(sqrt(was_x * was_x + was_y * was_y), _link_length), 0.0)
			var near := 1.0 if at > 0 else 0.0
			var far := 0.0 if at == held_link else 1.0
			if distance == 0.0 or near + far == 0.0:
				continue
			var pull := excess / (distance * (near + far + _give))
			_places[at] += x * pull * near
			_places[at + 1] += y * pull * near
			_places[at + 2] -= x * pull * far
			_places[at + 3] -= y * pull * far

	## Friction holds a joint back by as much as the floor has to lift it. `end` is past the last free joint.
	func _land(end: int) -> void:
		for at in range(2, end, 2):
			var depth := _places[at + 1] - _floor
			if depth > 0.0:
				_places[at] -= clampf(_places[at] - after[at], -depth, depth)
				_places[at + 1] = _floor

	func _keep_in_reach() -> void:
		var first_x := after[0]
		var first_y := after[1]
		for joint in range(1, _links + 1):
			var x := after[2 * joint] - first_x
			var y := after[2 * joint + 1] - first_y
			var reach := MOST_REACH * _link_length * joint
			if x * x + y * y > reach * reach:
				var share := reach / sqrt(x * x + y * y)
				after[2 * joint] = first_x + x * share
				after[2 * joint + 1] = first_y + y * share

	func _damp_bends() -> void:
		for at in range(size + 2, 2 * size - 2):
			var lost := BEND_DAMPING * (after[at - 2] - 2.0 * after[at] + after[at + 2])
			after[at - 2] -= lost
			after[at] += 2.0 * lost
			after[at + 2] -= lost
