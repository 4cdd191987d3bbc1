# What every operation has. `docs/mesh-format.md` says what each one does.

## Instants this close are the same.
const SAME_SECONDS := 1e-9
## The size of a choice among paths of different lengths.
const ANY_PATH := -1


## One step of a program, as one player runs it. A subclass computes numbers, or draws.
class FwOperation:
	var run: FwRun
	var inputs: Array[FwOperation]
	var numbers: PackedFloat64Array
	## The numbers that it last computed, and how many it always gives.
	var value: PackedFloat64Array
	var size := 0
	## Whether it reads the clock of the clip that it lies in.
	var is_timed := false
	var _stamp := -1

	## Runs once. It returns false if the inputs and the numbers do not suit it, as in a damaged file.
	func prepare() -> bool:
		return true

	## Its numbers now.
	func read() -> PackedFloat64Array:
		var stamp := run.stamp if is_timed else run.version
		if _stamp != stamp:
			_stamp = stamp
			compute()
		return value

	func compute() -> void:
		pass

	func draw(_matrix: Transform2D, _tint: Color) -> void:
		pass

	func set_size(count: int) -> void:
		size = count
		value.resize(maxi(count, 0))

	## How many numbers an input gives, or 0 if it is missing.
	func size_of(input: int) -> int:
		return inputs[input].size if input < inputs.size() else 0

	static func are_below(indices: PackedFloat64Array, count: int) -> bool:
		for index in indices:
			if index < 0 or index >= count:
				return false
		return true
