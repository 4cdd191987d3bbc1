# Reads the program that a file of format 2 adds to its tracks.


## The numbers of a program, as they are packed in bytes.
class FwPackedRow:
	extends FwData.FwRow

	func unpack(bytes: PackedByteArray) -> void:
		var packed := 0
		var shift := 0
		var at := 0
		while at < bytes.size() and shift < 63:
			var byte := bytes[at]
			at += 1
			packed |= (byte & 127) << shift
			shift += 7
			if byte >= 128:
				continue
			if packed != 1:
				_numbers.append(-(packed >> 1) if packed & 1 else packed >> 1)
			elif at + 8 <= bytes.size() and not is_nan(bytes.decode_double(at)):
				_numbers.append(bytes.decode_double(at))
				at += 8
			else:
				break
			packed = 0
			shift = 0
		expect(shift == 0)


class FwCurve:
	## A piece is its start, 1 / its length, and what the powers of its share, from 0 to 3, are multiplied by.
	const PIECE_SIZE := 6
	const TICKS_A_SECOND := 600.0

	var pieces: PackedFloat64Array
	## Of every piece but the first.
	var starts: PackedFloat64Array
	var is_flat := true

	func _init(row: FwData.FwRow) -> void:
		var steps := row.number()
		var ticks := 0.0
		var level := 0.0
		for index in row.count():
			var start := ticks / TICKS_A_SECOND
			var length := row.number()
			var jump := row.number()
			var rise := row.number()
			var early := row.number()
			var late := row.number()
			pieces.append_array([start, TICKS_A_SECOND / length if length > 0.0 else 0.0, (level + jump) / steps])
			pieces.append_array([(rise + early) / steps, (late - 2.0 * early) / steps, (early - late) / steps])
			if index > 0:
				starts.append(start)
			is_flat = is_flat and rise == 0.0 and early == 0.0 and late == 0.0 and (index == 0 or jump == 0.0)
			ticks += length
			level += jump + rise
		row.expect(steps > 0 and not pieces.is_empty())


## An operation as the file gives it.
class FwEntry:
	var kind: GDScript
	var inputs: PackedInt32Array
	var numbers: PackedFloat64Array


## A clip's operations, and its length.
class FwRoot:
	var picture: int
	var cues: int
	var intro: float
	var period: float


## One of the anchors that have a name, counted from 0.
class FwAnchorName:
	var name: String
	var repeat := 0


class FwProgram:
	const CONTROL_TYPES: Array[String] = ["number", "toggle", "trigger", "vec2", "color"]
	const CONTROL_SIZES: Array[int] = [1, 1, 1, 2, 4]
	const MAX_REPEAT := 99_999

	var scale: float
	var grid: float
	var names: PackedStringArray
	var controls: Array[FwData.FwControl]
	var curves: Array[FwCurve]
	## The clips of tracks that operations draw.
	var parts: Array[FwData.Clip]
	## By clip.
	var roots: Dictionary = {}
	## The id of each `states` node, and the names of its states.
	var machines: Dictionary = {}
	var _entries: Array[FwEntry]
	## What all players share, by the numbers that it is made of.
	var _plans: Dictionary = {}
	var _skeletons: Dictionary = {}
	var _skins: Dictionary = {}
	## The names that tracks give their anchors, and what each name that was asked for means.
	var _own_anchors: Dictionary = {}
	var _anchor_names: Dictionary = {}

	## Takes the parts out of the data's clips. Returns whether the program is sound.
	func read(bytes: PackedByteArray, data: FwData, file_names: PackedStringArray) -> bool:
		var row := FwPackedRow.new([], file_names)
		row.unpack(bytes)
		scale = row.number()
		grid = row.number()
		for index in row.count():
			names.append(row.name())
		row.names = names
		for index in row.count():
			controls.append(_read_control(row))
		for index in row.count():
			curves.append(FwCurve.new(row))
		_read_entries(row)
		_read_roots(row, data)
		if not row.is_used_up():
			return false
		var trial := player(FwSurface.new(data))
		for root: FwRoot in roots.values():
			if not trial.can_run(root):
				return false
		for plan: FwPlan in _plans.values():
			if plan.node:
				machines[plan.node] = PackedStringArray(plan.states.map(func(own: FwState) -> String: return own.name))
		return true

	func player(surface: FwSurface) -> FwLivePlayer:
		return FwLivePlayer.new(self, surface)

	## Makes the operations that a clip needs, each after its inputs. There are none if one does not suit its inputs.
	func instantiate(run: FwRun, root: FwRoot) -> Array[FwOperation]:
		var needed := {root.picture: true, root.cues: true}
		for index in range(_entries.size() - 1, -1, -1):
			if index in needed:
				for input in _entries[index].inputs:
					needed[input] = true
		var made: Array[FwOperation] = []
		made.resize(_entries.size())
		for index in _entries.size():
			if index not in needed:
				continue
			var operation: FwOperation = _entries[index].kind.new()
			operation.run = run
			operation.numbers = _entries[index].numbers
			for input in _entries[index].inputs:
				operation.inputs.append(made[input])
				operation.is_timed = operation.is_timed or made[input].is_timed
			if not operation.prepare():
				return []
			made[index] = operation
		return made

	func plan_of(numbers: PackedFloat64Array) -> FwPlan:
		if numbers not in _plans:
			_plans[numbers] = FwPlan.new(numbers, names, controls.size())
		return _plans[numbers]

	func skeleton_of(numbers: PackedFloat64Array) -> FwSkeleton:
		if numbers not in _skeletons:
			_skeletons[numbers] = FwSkeleton.new(numbers)
		return _skeletons[numbers]

	func skin_of(binding: PackedFloat64Array) -> FwSkin:
		if binding not in _skins:
			_skins[binding] = FwSkin.new(binding)
		return _skins[binding]

	## `tip#2` is the second `tip`, unless an anchor has that name of its own.
	func anchor_named(wanted: String) -> FwAnchorName:
		if wanted in _anchor_names:
			return _anchor_names[wanted]
		var anchor := FwAnchorName.new()
		var mark := wanted.rfind("#")
		var suffix := wanted.substr(mark + 1)
		var number := suffix.to_int() if mark >= 0 and suffix.length() <= str(MAX_REPEAT).length() else 0
		anchor.name = wanted
		if wanted not in _own_anchors and number >= 2 and str(number) == suffix:
			anchor.name = wanted.left(mark)
			for later in range(2, number + 1):
				anchor.repeat += int("%s#%d" % [anchor.name, later] not in _own_anchors)
		_anchor_names[wanted] = anchor
		return anchor

	func _read_control(row: FwData.FwRow) -> FwData.FwControl:
		var control := FwData.FwControl.new()
		control.name = row.name()
		var type := row.index_below(CONTROL_TYPES.size())
		control.type = CONTROL_TYPES[type]
		control.preview = row.name()
		control.min = row.number()
		control.max = row.number()
		var start := row.list()
		if row.expect(start.size() == CONTROL_SIZES[type]):
			control.value = control.value_of(start)
		return control

	func _read_entries(row: FwData.FwRow) -> void:
		# By their codes.
		var kinds: Array[GDScript] = [FwConstant, FwKeys, FwReadControl, FwCalculate, FwGather, FwMix, FwChoose]
		kinds.append_array([FwSeek, FwMachine, FwShow, FwSpring, FwIntegrate, FwChain, FwFollow, FwAim, FwAdjust])
		kinds.append_array([FwOverlay, FwReach, FwJoint, FwBaked, FwStack, FwPlace, FwDigits, FwSlice, FwRibbon])
		kinds.append_array([FwPuppet, FwCues, FwPlayhead])
		for index in row.count():
			var entry := FwEntry.new()
			entry.kind = kinds[row.index_below(kinds.size())]
			for input in row.count():
				entry.inputs.append(index - row.index_below(index + 1, 1))
			entry.numbers = row.list()
			_entries.append(entry)

	func _read_roots(row: FwData.FwRow, data: FwData) -> void:
		var count := row.index_below(data.clips.size() + 1, 1)
		for index in count:
			var root := FwRoot.new()
			root.picture = row.index_below(_entries.size(), -1)
			root.cues = row.index_below(_entries.size(), -1)
			root.intro = row.number()
			root.period = row.number()
			row.expect(root.intro >= 0 and root.period >= 0)
			if root.picture >= 0:
				roots[data.clips[index]] = root
				data.clips[index].is_live = root.cues >= 0
		parts.assign(data.clips.slice(count))
		data.clips.resize(count)
		for part in parts:
			for track in part.tracks:
				_own_anchors[track.anchor] = true
