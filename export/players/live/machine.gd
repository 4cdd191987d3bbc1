# State machines. One looks at its transitions only when something happens, so no frame rate can matter.


class FwTerm:
	enum { FIRED, BELOW, AT_MOST, ABOVE, AT_LEAST, EQUAL, UNEQUAL }

	var control: int
	var test: int
	var number: float

	func admits(value: float) -> bool:
		match test:
			BELOW:
				return value < number
			AT_MOST:
				return value <= number
			ABOVE:
				return value > number
			AT_LEAST:
				return value >= number
		return (value == number) == (test == EQUAL)


class FwRule:
	## -1 is any state.
	var from: int
	var to: int
	var at_end: bool
	var restart: bool
	var fade: float
	var terms: Array[FwTerm]


## With no period, it ends at `intro`.
class FwState:
	var name: String
	var intro: float
	var period: float
	## The control that sets its rate, or -1.
	var speed: int


## A machine as it was drawn, which all players share.
class FwPlan:
	var node: String
	var start: int
	var states: Array[FwState]
	var rules: Array[FwRule]
	## The controls that it names.
	var watched: PackedInt32Array
	var is_sound: bool

	func _init(numbers: PackedFloat64Array, names: PackedStringArray, control_count: int) -> void:
		var row := FwData.FwRow.new(numbers, names)
		node = row.name()
		start = row.whole()
		for index in row.count():
			states.append(_read_state(row, control_count))
		for index in row.count():
			rules.append(_read_rule(row, control_count))
		is_sound = row.is_used_up() and start >= 0 and start < states.size()

	func _read_state(row: FwData.FwRow, control_count: int) -> FwState:
		var state := FwState.new()
		state.name = row.name()
		state.intro = row.number()
		state.period = row.number()
		state.speed = row.index_below(control_count, -1)
		row.expect(state.intro >= 0 and state.period >= 0)
		if state.speed >= 0:
			watched.append(state.speed)
		return state

	func _read_rule(row: FwData.FwRow, control_count: int) -> FwRule:
		var rule := FwRule.new()
		rule.from = row.index_below(states.size(), -1)
		rule.to = row.index_below(states.size())
		rule.at_end = row.whole() == 1
		rule.restart = row.whole() == 1
		rule.fade = row.number()
		for index in row.count():
			var term := FwTerm.new()
			term.control = row.index_below(control_count)
			term.test = row.whole()
			term.number = row.number()
			rule.terms.append(term)
			if term.control not in watched:
				watched.append(term.control)
		return rule


## A state that shows. At the instant `since`, its clock read `reading`.
class FwLayer:
	var state: int
	var since: float
	var reading := 0.0
	var rate := 1.0
	var entered_at: float
	## The rule whose fade brings it in, or -1.
	var rule: int
	## How far that has come, as of the machine's last reading.
	var weight := 1.0

	func clock(now: float) -> float:
		return reading + rate * maxf(now - since, 0.0)


## Its value is the current state's index.
class FwMachine:
	extends FwMarkerSender

	## The current state, and eight that fade under it.
	const MAX_LAYERS := 9
	const MAX_ENDS_A_SECOND := 1000
	## From 1 to the next number.
	const EPSILON := 2.220446049250313e-16

	var plan: FwPlan
	## Oldest first, so the last is `current`.
	var layers: Array[FwLayer]
	var current: FwLayer
	## The first layer that shows.
	var deepest := 0
	## When the current clip next ends or comes round, if anything could come of that.
	var next_end := INF
	## For each control, how many of its firings have been used.
	var _spent: PackedFloat64Array
	var _has_entered := false
	## The instant of the look.
	var _now := 0.0
	var _ends_second := 0.0
	var _end_count := 0

	func prepare() -> bool:
		plan = run.program.plan_of(numbers)
		if not plan.is_sound or inputs.size() != plan.states.size() + plan.rules.size():
			return false
		for index in inputs.size():
			if not (inputs[index] is FwCues if index < plan.states.size() else size_of(index) > 0):
				return false
		set_size(1)
		is_timed = false
		_spent.resize(run.inputs.size())
		run.machines.append(self)
		return true

	func state_name() -> String:
		return plan.states[current.state].name

	## Goes to its start, and looks.
	func begin() -> void:
		_now = 0.0
		_end_count = 0
		_spent.fill(0.0)
		_enter(plan.start, -1)
		_look(true)

	## Looks, if a control that it names has just changed.
	func notice() -> void:
		_now = run.now
		_has_entered = false
		for control in plan.watched:
			if run.inputs[control].has_changed:
				_look(false)
				return

	## Looks, if its clip has just ended.
	func pass_end() -> void:
		_has_entered = false
		if next_end > run.now + SAME_SECONDS:
			return
		_now = next_end
		_end_count = _end_count + 1 if floorf(_now) == _ends_second else 1
		_ends_second = floorf(_now)
		if _end_count > MAX_ENDS_A_SECOND:
			var text := "the machine %s is past the limit of %d changes of state in a second"
			run.error = text % [plan.node, MAX_ENDS_A_SECOND]
		else:
			_look(false)

	func compute() -> void:
		value[0] = current.state
		deepest = layers.size() - 1
		while deepest > 0:
			var layer := layers[deepest]
			var elapsed := maxf(run.now - layer.entered_at, 0.0)
			var fade := plan.rules[layer.rule].fade
			if elapsed >= fade - SAME_SECONDS:
				return
			var clock := run.clock
			var stamp := run.stamp
			run.set_clock(elapsed / fade)
			layer.weight = inputs[plan.states.size() + layer.rule].read()[0]
			run.clock = clock
			run.stamp = stamp
			deepest -= 1

	## Tells of the markers that the current state passes.
	func listen(listener: FwMarkerListener) -> void:
		var cues := inputs[current.state] as FwCues
		if not cues.is_silent:
			listener.hear(cues, current.clock(listener.from), current.clock(listener.to), _has_entered, false)

	## Takes transitions until none holds.
	func _look(is_first: bool) -> void:
		var state := current.state
		var entered: PackedInt32Array = [state] if is_first else []
		var taken := -1
		var next := _first_rule(state, _is_at_end(), entered)
		while next >= 0:
			taken = next
			for term in plan.rules[taken].terms:
				_spent[term.control] = run.inputs[term.control].value[0]
			state = plan.rules[taken].to
			entered.append(state)
			var is_still := plan.states[state].period == 0.0 and plan.states[state].intro <= SAME_SECONDS
			next = _first_rule(state, is_still, entered)
		if taken >= 0:
			_enter(state, taken if plan.rules[taken].fade > 0.0 and _now > SAME_SECONDS else -1)
		_follow_speeds()
		_find_next_end()
		_has_entered = is_first or taken >= 0
		if _has_entered:
			run.events.add(_now, [plan.node, state_name()])

	## The first that can be taken from a state, or -1.
	func _first_rule(state: int, is_at_end: bool, entered: PackedInt32Array) -> int:
		var rules := plan.rules
		for index in rules.size():
			var rule := rules[index]
			if rule.from >= 0 and rule.from != state:
				continue
			if (rule.at_end and not is_at_end) or (rule.to == state and not rule.restart):
				continue
			if rule.to not in entered and _holds(rule):
				return index
		return -1

	func _holds(rule: FwRule) -> bool:
		for term in rule.terms:
			var input := run.inputs[term.control]
			if term.test != FwTerm.FIRED:
				if not term.admits(input.value[0]):
					return false
			elif input.value[0] <= _spent[term.control] or _now > input.fired_at + term.number + SAME_SECONDS:
				return false
		return true

	func _enter(state: int, rule: int) -> void:
		if rule < 0:
			layers.clear()
		elif layers.size() == MAX_LAYERS:
			layers.pop_front()
		current = FwLayer.new()
		current.state = state
		current.rule = rule
		current.since = _now
		current.entered_at = _now
		layers.append(current)

	func _follow_speeds() -> void:
		for layer in layers:
			var speed := plan.states[layer.state].speed
			var rate := 1.0 if speed < 0 else maxf(run.inputs[speed].value[0], 0.0)
			if rate != layer.rate:
				layer.reading = layer.clock(_now)
				layer.since = _now
				layer.rate = rate

	## How far the current clock may be off a boundary, and still be on it.
	func _tolerance() -> float:
		return (SAME_SECONDS + 4.0 * EPSILON * _now) * maxf(current.rate, 1.0)

	func _is_at_end() -> bool:
		var state := plan.states[current.state]
		var past := current.clock(_now) - state.intro
		if state.period == 0.0:
			return past >= -_tolerance()
		return absf(past - maxf(roundf(past / state.period), 1.0) * state.period) <= _tolerance()

	func _find_next_end() -> void:
		var state := plan.states[current.state]
		var clock := current.clock(_now) + _tolerance()
		var end := state.intro
		if state.period > 0.0:
			end += maxf(floorf((clock - state.intro) / state.period) + 1.0, 1.0) * state.period
		next_end = INF
		if end > clock and current.rate > 0.0 and _first_rule(current.state, true, []) >= 0:
			next_end = current.since + (end - current.reading) / current.rate


## What a machine shows: its current state's clip, over those that still fade.
class FwShow:
	extends FwOperation

	var _machine: FwMachine

	func prepare() -> bool:
		_machine = inputs[0] as FwMachine if inputs else null
		set_size(size_of(1))
		is_timed = false
		for clip in range(1, inputs.size()):
			if size_of(clip) != size:
				return false
		return _machine != null and inputs.size() == 1 + _machine.plan.states.size() and FwMix.can_mix(numbers, size)

	func compute() -> void:
		var clock := run.clock
		var stamp := run.stamp
		var layers := _machine.layers
		_machine.read()
		value = _clip_of(layers[_machine.deepest]).read().duplicate()
		for index in range(_machine.deepest + 1, layers.size()):
			value = FwMix.mixed(int(numbers[0]), value, _clip_of(layers[index]).read(), layers[index].weight)
		run.clock = clock
		run.stamp = stamp

	func draw(matrix: Transform2D, tint: Color) -> void:
		var clock := run.clock
		var stamp := run.stamp
		var layers := _machine.layers
		_machine.read()
		# Only the current state has anchors.
		for index in range(_machine.deepest if run.painter.is_drawing else layers.size() - 1, layers.size()):
			var faded := tint
			if index > _machine.deepest:
				faded.a *= clampf(2.0 * layers[index].weight, 0.0, 1.0)
			for later in range(index + 1, layers.size()):
				faded.a *= clampf(2.0 - 2.0 * layers[later].weight, 0.0, 1.0)
			_clip_of(layers[index]).draw(matrix, faded)
		run.clock = clock
		run.stamp = stamp

	## It also sets the clock to the layer's.
	func _clip_of(layer: FwLayer) -> FwOperation:
		run.set_clock(layer.clock(run.now))
		return inputs[1 + layer.state]
