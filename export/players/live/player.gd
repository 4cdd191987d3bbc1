# The part of a player that holds its controls, and runs its live clips and its rigs.


## One control of one player.
class FwInput:
	var control: FwData.FwControl
	## A trigger's counts its firings. Operations hold this array, so it is only ever changed in place.
	var value: PackedFloat64Array
	var fired_at := -INF
	var is_waiting := false
	## Whether the last changes to be applied touched it.
	var has_changed := false
	## Whether it has been given a value. Otherwise a scene leaves it to the file.
	var is_set := false
	## What it will hold once the changes that wait are applied.
	var _next: PackedFloat64Array

	func _init(own: FwData.FwControl) -> void:
		control = own
		value = _numbers_of(control.value)
		_next = value.duplicate()

	## Returns whether the value suits it.
	func assign(wanted: Variant) -> bool:
		if control.type == "trigger":
			push_error("the control %s is a trigger, so fire it" % control.name)
			return false
		var numbers := _numbers_of(wanted)
		if not _suits(wanted, numbers):
			push_error("the control %s is a %s, and cannot be set to %s" % [control.name, control.type, wanted])
			return false
		if control.type == "number":
			numbers[0] = clampf(numbers[0], control.min, control.max)
		is_waiting = is_waiting or numbers != _next
		is_set = true
		_next = numbers
		return true

	func fire() -> void:
		if control.type == "trigger":
			_next[0] += 1.0
			is_waiting = true
		else:
			push_error("the control %s is no trigger, so set it" % control.name)

	## As the game last set it. A trigger is always false.
	func latest() -> Variant:
		return false if control.type == "trigger" else control.value_of(_next)

	## Returns whether it has changed.
	func apply(now: float) -> bool:
		is_waiting = false
		if value == _next:
			return false
		for index in value.size():
			value[index] = _next[index]
		fired_at = now
		return true

	func forget_firings() -> void:
		if control.type == "trigger":
			value[0] = 0.0
			_next[0] = 0.0

	## For Object._get_property_list(). A trigger is a box that fires when it is ticked.
	func as_property(prefix: String) -> Dictionary:
		var usage := PROPERTY_USAGE_DEFAULT if is_set else PROPERTY_USAGE_EDITOR
		var property := {"name": prefix + control.name, "type": typeof(control.value), "usage": usage}
		if control.type == "number" and is_finite(control.max - control.min):
			property.hint = PROPERTY_HINT_RANGE
			property.hint_string = "%s,%s,0.001" % [control.min, control.max]
		return property

	func _suits(wanted: Variant, numbers: PackedFloat64Array) -> bool:
		if numbers.size() != value.size():
			return false
		if control.type == "toggle":
			return numbers[0] == 0.0 or numbers[0] == 1.0
		for number in numbers:
			if not is_finite(number):
				return false
		return not wanted is bool

	static func _numbers_of(wanted: Variant) -> PackedFloat64Array:
		match typeof(wanted):
			TYPE_FLOAT, TYPE_INT, TYPE_BOOL:
				return [float(wanted)]
			TYPE_VECTOR2, TYPE_VECTOR2I:
				return [wanted.x, wanted.y]
			TYPE_COLOR:
				return [wanted.r, wanted.g, wanted.b, wanted.a]
		return []


class FwLivePlayer:
	const MAX_STEP_SECONDS := 3600

	var _program: FwProgram
	var _painter := FwPainter.new()
	var _inputs: Array[FwInput]
	var _by_name: Dictionary = {}
	## That of the clip that is playing, if it has operations.
	var _run: FwRun
	## By clip.
	var _runs: Dictionary = {}
	## The run's version when the painter's anchors were found.
	var _anchors_version := -1

	func _init(program: FwProgram, surface: FwSurface) -> void:
		_program = program
		_painter.surface = surface
		for control in program.controls:
			_inputs.append(FwInput.new(control))
			_by_name[control.name] = _inputs[-1]

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			for run: FwRun in _runs.values():
				run.release()

	## Whether a clip's operations fit together.
	func can_run(root: FwRoot) -> bool:
		var run := FwRun.new(_program, _inputs, _painter)
		var fits := run.build(root)
		run.release()
		return fits

	func input(control: String) -> FwInput:
		var found: FwInput = _by_name.get(control)
		if not found:
			push_error("the mesh has no control %s, only %s" % [control, _listed(_by_name)])
		return found

	func properties(prefix: String) -> Array[Dictionary]:
		var list: Array[Dictionary] = []
		for each in _inputs:
			list.append(each.as_property(prefix))
		return list

	## Starts a clip afresh. Returns whether it has operations.
	func start(clip: FwData.Clip) -> bool:
		if clip in _program.roots and clip not in _runs:
			_runs[clip] = FwRun.new(_program, _inputs, _painter)
			_runs[clip].build(_program.roots[clip])
		_run = _runs.get(clip)
		if _run:
			_run.restart()
		_anchors_version = -1
		for each in _inputs:
			each.forget_firings()
		return _run != null

	func time() -> float:
		return _run.now

	## Plays a live clip on. Returns whether it could.
	func advance(seconds: float) -> bool:
		if seconds < 0.0:
			_run.error = "a live clip only runs forwards"
		elif seconds > MAX_STEP_SECONDS:
			_run.error = "one update is past the limit of %d seconds" % MAX_STEP_SECONDS
		else:
			_run.advance(_run.now + seconds)
		if not _run.error:
			return true
		push_error(_run.error)
		_run.error = ""
		return false

	## The next thing that the game has not been told of: a marker's name, a machine's and its state's, or nothing.
	func take_event() -> PackedStringArray:
		return _run.events.take()

	## How long it is until a live clip ends or comes round.
	func seconds_left() -> float:
		var root := _run.root
		var left := root.intro - _run.now
		if root.period > 0.0:
			left += maxf(floorf((SAME_SECONDS - left) / root.period) + 1.0, 1.0) * root.period
		return left if left > SAME_SECONDS else 0.0

	func state(node: String) -> String:
		if _run:
			_run.settle()
			for machine in _run.machines:
				if machine.plan.node == node:
					return machine.state_name()
		if node not in _program.machines:
			push_error("the mesh has no machine %s, only %s" % [node, _listed(_program.machines)])
		return ""

	## `seconds` is the time of a clip that is not live.
	func pose(seconds: float) -> void:
		_catch_up(seconds)
		_run.draw(true)

	## A Transform2D, or null if the anchor does not show.
	func anchor(anchor_name: String, seconds: float) -> Variant:
		_catch_up(seconds)
		if _anchors_version != _run.version:
			_anchors_version = _run.version
			_painter.anchors.clear()
			_run.draw(false)
		var wanted := _program.anchor_named(anchor_name)
		var found: Array = _painter.anchors.get(wanted.name, [])
		return found[wanted.repeat] if wanted.repeat < found.size() else null

	func _catch_up(seconds: float) -> void:
		if _run.root.cues >= 0:
			_run.settle()
		elif _run.now != seconds:
			_run.now = seconds
			_run.touch()

	static func _listed(by_name: Dictionary) -> String:
		return ", ".join(by_name.keys()) if by_name else "clips"
