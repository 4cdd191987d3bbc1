# Moves one clip's operations forward in time.
#
# Time is cut wherever a state's clip ends or a step begins, and each of those is worked out at its own instant. So
# the result is the same however the game divides the time.


class FwRun:
	var program: FwProgram
	var root: FwRoot
	var inputs: Array[FwInput]
	var painter: FwPainter
	## How long it has played, and how far that is into the last step.
	var now := 0.0
	var share := 0.0
	## The time of the clip that is being read.
	var clock := 0.0
	## It changes whenever anything may have.
	var version := 0
	## It also changes with the clock.
	var stamp := 0
	## Each after those that it reads.
	var machines: Array[FwMachine]
	var memories: Array[FwMemory]
	var events := FwEvents.new()
	## Why it could not go on, or empty.
	var error := ""
	var _picture: FwOperation
	var _cues: FwCues
	var _ear := FwMarkerListener.new()
	var _has_started := false
	var _steps := 0
	var _last_stamp := 0

	func _init(own: FwProgram, controls: Array[FwInput], shared: FwPainter) -> void:
		program = own
		inputs = controls
		painter = shared
		_ear.events = events
		_ear.names = program.names

	## Makes a clip's operations, and returns whether they fit together.
	func build(clip: FwRoot) -> bool:
		var operations := program.instantiate(self, clip)
		if operations.is_empty():
			return false
		root = clip
		_picture = operations[root.picture]
		_cues = operations[root.cues] as FwCues if root.cues >= 0 else null
		# Nothing would start them in a clip that is not live.
		return _cues != null or (root.cues < 0 and machines.is_empty() and memories.is_empty())

	## It and its operations hold each other, so neither would ever be freed.
	func release() -> void:
		machines.clear()
		memories.clear()
		_picture = null
		_cues = null

	func restart() -> void:
		now = 0.0
		share = 0.0
		_steps = 0
		_ear.to = 0.0
		_has_started = false
		events.clear()
		touch()

	## Forgets what the operations have computed.
	func touch() -> void:
		set_clock(now)
		version = stamp

	func set_clock(seconds: float) -> void:
		clock = seconds
		_last_stamp += 1
		stamp = _last_stamp

	## Applies the changes that wait, together, and gives each machine that they concern its look.
	func settle() -> void:
		var is_first := not _has_started
		var has_changed := is_first
		for input in inputs:
			input.has_changed = input.is_waiting and input.apply(now)
			has_changed = has_changed or input.has_changed
		if not has_changed:
			return
		_has_started = true
		for machine in machines:
			if is_first:
				machine.begin()
			else:
				machine.notice()
		touch()
		if _steps == 0:
			for memory in memories:
				memory.start()
				memory.before = memory.after.duplicate()
		_listen(true, is_first)

	func advance(goal: float) -> void:
		settle()
		while not error and not events.is_full:
			var next_end := INF
			for machine in machines:
				next_end = minf(next_end, machine.next_end)
			var next_step := _steps / STEPS_A_SECOND if memories else INF
			# A step waits until time moves past its start, as a control may still change there.
			var is_step_due := next_step < goal - SAME_SECONDS
			if next_end <= goal + SAME_SECONDS and not (is_step_due and next_step < next_end - SAME_SECONDS):
				_move(next_end)
				_pass_ends()
			elif is_step_due:
				_move(next_step)
				_step()
			else:
				_move(goal)
				break
		if events.is_full:
			error = "one update is past the limit of %d markers" % MAX_EVENTS
			events.clear()

	## It either draws, or finds the anchors.
	func draw(is_drawing: bool) -> void:
		painter.is_drawing = is_drawing
		_picture.draw(Transform2D.IDENTITY.scaled(Vector2.ONE * program.scale), Color.WHITE)

	func _share_at(seconds: float) -> float:
		return clampf(1.0 - (_steps / STEPS_A_SECOND - seconds) * STEPS_A_SECOND, 0.0, 1.0)

	func _move(stop: float) -> void:
		now = stop
		share = _share_at(now)
		touch()
		if now > _ear.to:
			_listen(false, false)

	func _pass_ends() -> void:
		for machine in machines:
			machine.pass_end()
		touch()
		_listen(true, false)

	func _step() -> void:
		_steps += 1
		share = 0.0
		# Every memory now shows its `before`, so it does not matter which of them have stepped yet.
		for memory in memories:
			memory.before = memory.after.duplicate()
		for memory in memories:
			memory.step()

	func _listen(is_instant: bool, is_first: bool) -> void:
		var from := _ear.to
		var to := from if is_instant else now
		_ear.from = from
		_ear.to = to
		_ear.from_share = _share_at(from)
		_ear.is_first = is_first
		_ear.stamp += 1
		if _cues:
			_ear.hear(_cues, from, to, is_first, false)
