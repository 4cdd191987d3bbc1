# Operations that compute numbers, and those that choose or mix clips of any kind.


class FwConstant:
	extends FwOperation

	func prepare() -> bool:
		value = numbers
		size = numbers.size()
		return true

	func read() -> PackedFloat64Array:
		return value


class FwKeys:
	extends FwOperation

	var _duration: float
	var _loop_start: float
	## Only the curves that move: where each one's number goes, and its two arrays.
	var _places: PackedInt32Array
	var _starts: Array[PackedFloat64Array]
	var _pieces: Array[PackedFloat64Array]
	var _time := -1.0

	func prepare() -> bool:
		var curves := run.program.curves
		if numbers.size() < 2 or not are_below(numbers.slice(2), curves.size()):
			return false
		_duration = numbers[0]
		_loop_start = numbers[1]
		is_timed = true
		set_size(numbers.size() - 2)
		for place in size:
			var curve := curves[int(numbers[2 + place])]
			if curve.is_flat:
				value[place] = curve.pieces[2]
			else:
				_places.append(place)
				_starts.append(curve.starts)
				_pieces.append(curve.pieces)
		return _duration >= 0 and _loop_start < _duration

	func compute() -> void:
		var time := run.clock
		if _loop_start >= 0.0:
			var period := _duration - _loop_start
			time -= maxf(floorf((time + SAME_SECONDS - _loop_start) / period), 0.0) * period
		time = clampf(time, 0.0, _duration)
		if time == _time:
			return
		_time = time
		var sided := time + SAME_SECONDS
		for index in _places.size():
			var pieces := _pieces[index]
			var at := FwCurve.PIECE_SIZE * _starts[index].bsearch(sided, false)
			var share := clampf((time - pieces[at]) * pieces[at + 1], 0.0, 1.0)
			var slope := pieces[at + 3] + share * (pieces[at + 4] + share * pieces[at + 5])
			value[_places[index]] = pieces[at + 2] + share * slope


class FwReadControl:
	extends FwOperation

	func prepare() -> bool:
		if numbers.is_empty() or not are_below(numbers, run.inputs.size()):
			return false
		value = run.inputs[int(numbers[0])].value
		size = value.size()
		return true

	func read() -> PackedFloat64Array:
		return value


class FwCalculate:
	extends FwOperation

	enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAST, GREATEST }

	func prepare() -> bool:
		set_size(maxi(size_of(0), size_of(1)))
		return size_of(0) > 0 and size_of(1) > 0 and numbers.size() == 1

	func compute() -> void:
		var kind := int(numbers[0])
		var left := inputs[0].read()
		var right := inputs[1].read()
		for index in size:
			var a := left[index % left.size()]
			var b := right[index % right.size()]
			match kind:
				ADD:
					value[index] = a + b
				SUBTRACT:
					value[index] = a - b
				MULTIPLY:
					value[index] = a * b
				DIVIDE:
					value[index] = a / b
				LEAST:
					value[index] = minf(a, b)
				GREATEST:
					value[index] = maxf(a, b)
				_:
					value[index] = atan2(b, a) / RADIANS


class FwGather:
	extends FwOperation

	func prepare() -> bool:
		set_size(numbers.size())
		for index in size:
			if numbers[index] < 0 or numbers[index] >= size_of(index):
				return false
		return true

	func compute() -> void:
		for index in size:
			value[index] = inputs[index].read()[int(numbers[index])]


class FwMix:
	extends FwOperation

	enum { PLAIN, COLOR, POSE }

	func prepare() -> bool:
		set_size(size_of(0))
		return size_of(1) == size and size_of(2) > 0 and can_mix(numbers, size)

	func compute() -> void:
		var amount := inputs[2].read()[0]
		value = inputs[0].read().duplicate()
		if amount != 0.0:
			value = mixed(int(numbers[0]), value, inputs[1].read(), amount)

	func draw(matrix: Transform2D, tint: Color) -> void:
		var weight := inputs[2].read()[0]
		if weight == 0.0:
			inputs[0].draw(matrix, tint)
			return
		if run.painter.is_drawing:
			inputs[0].draw(matrix, Color(tint, tint.a * clampf(2.0 - 2.0 * weight, 0.0, 1.0)))
		inputs[1].draw(matrix, Color(tint, tint.a * clampf(2.0 * weight, 0.0, 1.0)))

	static func can_mix(kind: PackedFloat64Array, count: int) -> bool:
		return kind.size() == 1 and count >= 0 and (int(kind[0]) != COLOR or count == 4)

	## It may change `from`, and return that.
	static func mixed(kind: int, from: PackedFloat64Array, to: PackedFloat64Array, amount: float) -> PackedFloat64Array:
		if amount == 0.0:
			return from
		if amount == 1.0:
			return to.duplicate()
		if kind == PLAIN:
			for index in from.size():
				from[index] = lerpf(from[index], to[index], amount)
		elif kind == COLOR:
			var alpha := lerpf(from[3], to[3], amount)
			var share := to[3] * amount / alpha if alpha > 0.0 else amount
			for index in 3:
				from[index] = clampf(lerpf(from[index], to[index], share), 0.0, 1.0)
			from[3] = clampf(alpha, 0.0, 1.0)
		else:
			FwPose.mix(from, to, 0, from.size(), amount)
		return from


class FwChoose:
	extends FwOperation

	func prepare() -> bool:
		size = size_of(1)
		var are_paths := true
		for option in range(1, inputs.size()):
			are_paths = are_paths and FwRibbon.is_path(size_of(option))
			if size_of(option) != size:
				size = ANY_PATH
		return inputs.size() > 1 and size_of(0) > 0 and (size != ANY_PATH or are_paths)

	func compute() -> void:
		value = _chosen().read()

	func draw(matrix: Transform2D, tint: Color) -> void:
		_chosen().draw(matrix, tint)

	func _chosen() -> FwOperation:
		var index := inputs[0].read()[0] + 1e-9
		return inputs[1 + int(minf(index, inputs.size() - 2))] if index >= 1.0 else inputs[1]


## Reads a clip on a clock of its own.
class FwSeek:
	extends FwOperation

	## The clock that it was itself read on.
	var _outer_clock: float
	var _outer_stamp: int

	func prepare() -> bool:
		if inputs.size() != 2 or size_of(0) < 1 or numbers.is_empty():
			return false
		size = size_of(1)
		is_timed = inputs[0].is_timed
		return true

	func compute() -> void:
		_enter()
		value = inputs[1].read()
		_leave()

	func draw(matrix: Transform2D, tint: Color) -> void:
		_enter()
		inputs[1].draw(matrix, tint)
		_leave()

	func _enter() -> void:
		var seconds := inputs[0].read()[0]
		var period := numbers[0]
		_outer_clock = run.clock
		_outer_stamp = run.stamp
		run.set_clock(seconds - floorf(seconds / period) * period if period > 0.0 else seconds)

	func _leave() -> void:
		run.clock = _outer_clock
		run.stamp = _outer_stamp
