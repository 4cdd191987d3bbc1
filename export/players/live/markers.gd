# Finds the markers that a live clip passes, and keeps them until the game is told.

const MAX_EVENTS := 100_000


## What has happened since the game was last told, in order. An event is a marker's name, or else a machine's and
## its new state's.
class FwEvents:
	var is_full := false
	var _list: Array[PackedStringArray]
	var _seconds: PackedFloat64Array
	var _told := 0

	## A marker's name counts once at any instant.
	func add(seconds: float, event: PackedStringArray) -> void:
		var place := _list.size()
		is_full = is_full or place >= MAX_EVENTS
		if is_full or (event.size() == 1 and _has(seconds, event)):
			return
		while place > _told and _seconds[place - 1] > seconds + SAME_SECONDS:
			place -= 1
		_list.insert(place, event)
		_seconds.insert(place, seconds)

	## The next to tell of, which is empty if there is none.
	func take() -> PackedStringArray:
		if _told < _list.size():
			_told += 1
			return _list[_told - 1]
		if _told > 0:
			clear()
		return []

	func clear() -> void:
		is_full = false
		_list.clear()
		_seconds.clear()
		_told = 0

	func _has(seconds: float, event: PackedStringArray) -> bool:
		var at := _list.size() - 1
		while at >= 0 and _seconds[at] >= seconds - SAME_SECONDS:
			if _list[at] == event and _seconds[at] <= seconds + SAME_SECONDS:
				return true
			at -= 1
		return false


## A machine or a playhead, which passes on the markers of one of its clips.
class FwMarkerSender:
	extends FwOperation

	var heard_stamp := -1

	func listen(_ear: FwMarkerListener) -> void:
		pass


## A clip's markers.
class FwCues:
	extends FwOperation

	## Where those before the rounds start in `numbers`.
	const FIRST_AT := 4

	## Where the rounds begin, how long each is, and whether they also go on before that.
	var rounds_start: float
	var period: float
	var runs_both_ways: bool
	## Where those of a round start in `numbers`.
	var round_at: int
	var senders: Array[FwMarkerSender]
	var has_own: bool
	var is_silent: bool

	func prepare() -> bool:
		if numbers.size() < FIRST_AT or numbers.size() % 2 == 1 or numbers[3] < 0 or numbers[3] > numbers.size():
			return false
		rounds_start = numbers[0]
		period = numbers[1]
		runs_both_ways = numbers[2] == 1
		round_at = FIRST_AT + 2 * int(numbers[3])
		has_own = numbers.size() > FIRST_AT
		is_silent = inputs.is_empty() and not has_own
		for input in inputs:
			senders.append(input as FwMarkerSender)
		for at in range(FIRST_AT + 1, numbers.size(), 2):
			if not are_below([numbers[at]], run.program.names.size()):
				return false
		return null not in senders and (round_at == numbers.size() or (round_at < numbers.size() and period > 0))


## Says where a memory stands in one of several clips.
class FwPlayhead:
	extends FwMarkerSender

	func prepare() -> bool:
		for index in inputs.size():
			if not (inputs[index] is FwMemory if index < 2 else inputs[index] is FwCues):
				return false
		return inputs.size() > 2 and numbers.size() == 2 * (inputs.size() - 2)

	func listen(listener: FwMarkerListener) -> void:
		var position := inputs[0] as FwMemory
		var place := (inputs[1] as FwMemory).after[0]
		var heavier := int(minf(ceilf(place - 0.5), inputs.size() - 3)) if place > 0.5 else 0
		var start := numbers[2 * heavier]
		var pace := numbers[2 * heavier + 1]
		var was := start + pace * lerpf(position.before[0], position.after[0], listener.from_share)
		var reads := start + pace * lerpf(position.before[0], position.after[0], run.share)
		listener.hear(inputs[2 + heavier] as FwCues, was, reads, listener.is_first, true)


## Goes down from a clip through the current states and the playheads, and gathers their markers.
class FwMarkerListener:
	var events: FwEvents
	var names: PackedStringArray
	## The stretch of the player's time. If they are equal, it listens for the starts of what has just begun.
	var from := 0.0
	var to := 0.0
	## How far into the last step `from` is.
	var from_share := 0.0
	var is_first := false
	var stamp := 0
	## What the clock of the clip that is being heard reads at each end of the stretch.
	var _was := 0.0
	var _reads := 0.0
	## The part of that clip to hear, but for its start.
	var _low := 0.0
	var _high := 0.0

	func hear(cues: FwCues, was: float, reads: float, has_begun: bool, may_turn_back: bool) -> void:
		var is_instant := from == to
		if cues.has_own and (has_begun or not is_instant):
			# A marker is heard on arriving at it, from either side, and not on leaving.
			var lead := -SAME_SECONDS if reads < was else SAME_SECONDS
			_was = was
			_reads = reads
			_low = reads - SAME_SECONDS if is_instant else minf(was, reads) + lead
			_high = reads + SAME_SECONDS if is_instant else maxf(was, reads) + lead
			_hear_own(cues, may_turn_back and cues.runs_both_ways and not is_instant)
		for sender in cues.senders:
			if sender.heard_stamp != stamp:
				sender.heard_stamp = stamp
				sender.listen(self)

	func _hear_own(cues: FwCues, is_all_rounds: bool) -> void:
		var numbers := cues.numbers
		if not is_all_rounds:
			_hear_list(numbers, FwCues.FIRST_AT, cues.round_at, 0.0)
			_low = maxf(_low, cues.rounds_start)
		if cues.round_at == numbers.size() or not _low < _high:
			return
		var first := floorf((_low - cues.rounds_start) / cues.period)
		var later := floorf((_high - cues.rounds_start) / cues.period) - first
		if not later <= MAX_EVENTS:
			events.is_full = true
			return
		for index in int(later) + 1:
			_hear_list(numbers, cues.round_at, numbers.size(), cues.rounds_start + (first + index) * cues.period)

	## The markers' seconds count from `origin`.
	func _hear_list(numbers: PackedFloat64Array, start: int, end: int, origin: float) -> void:
		for at in range(start, end, 2):
			if numbers[at] > _high - origin:
				return
			if numbers[at] > _low - origin:
				var share := 1.0 if _reads == _was else inverse_lerp(_was, _reads, origin + numbers[at])
				events.add(lerpf(from, to, clampf(share, 0.0, 1.0)), [names[int(numbers[at + 1])]])
