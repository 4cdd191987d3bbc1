extends AnimatedSprite2D
## Adds markers, anchors and intros to a Flipwire sheet, in Godot 4.2 or later.
## Each export rewrites this file.

## A frame that holds this marker has begun to play.
signal marker(marker_name: String)

var _heard_animation: StringName
var _heard_frame: int = -1
## The frame that shows, in the units of a frame's duration: how long it lasts, and when it begins
## and ends, counted from the start of the step. It begins at INF unless that lies in this step.
var _duration := 1.0
var _begins := INF
var _ends := INF


func _init() -> void:
	frame_changed.connect(_on_frame_changed)
	animation_finished.connect(_on_animation_finished)
	# Godot reads a frame's duration only when the frame is set, which a clip named "default" misses.
	sprite_frames_changed.connect(func() -> void: set_frame_and_progress(frame, frame_progress))


func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_end_step()


func _process(_delta: float) -> void:
	# Godot gives no signal for the frame that play() starts on.
	if is_playing():
		if animation != _heard_animation or frame != _heard_frame:
			_announce(frame)
	elif frame == 0 and frame_progress == 0.0:
		_heard_frame = -1


## Whether the frame that shows has this anchor.
func has_anchor(anchor_name: String) -> bool:
	return _anchors().has(anchor_name)


## An anchor's place and direction in this node's space, or the pivot's if the frame lacks it.
func anchor(anchor_name: String) -> Transform2D:
	var found: Vector3 = _anchors().get(anchor_name, Vector3.ZERO)
	var placed := Transform2D(deg_to_rad(found.z), Vector2(found.x, found.y))
	var mirror := Vector2(-1 if flip_h else 1, -1 if flip_v else 1)
	var middle := offset + sprite_frames.get_frame_texture(animation, frame).get_size() / 2
	return placed.translated(-middle).scaled(mirror).translated(middle)


## How far this step moves the clip, in the units of a frame's duration.
func _step() -> float:
	var seconds := get_process_delta_time() * get_playing_speed()
	return seconds * sprite_frames.get_animation_speed(animation)


## Godot plays a frame at the pace of the one before until the step is over. A long step would rush
## through a hold, or linger on a short frame, so the frame gets as much to play as it should last.
func _begin_frame() -> void:
	var pace := _duration
	_duration = sprite_frames.get_frame_duration(animation, frame)
	_begins = _ends
	_ends += _duration
	if _step() - _begins >= minf(pace, _duration):
		frame_progress = 1.0 - _duration / pace


## Gives the frame its true progress, without which frames of unequal length would drift.
func _end_step() -> void:
	if _begins < INF and animation == _heard_animation:
		frame_progress = clampf((_step() - _begins) / _duration, 0.0, 1.0)
	if is_playing() and get_playing_speed() > 0:
		_duration = sprite_frames.get_frame_duration(animation, frame)
		_ends = (1.0 - frame_progress) * _duration
	else:
		_ends = INF
	_begins = INF


func _on_frame_changed() -> void:
	_begins = INF
	if not is_playing():
		_heard_frame = -1
		_ends = INF
		return
	var missed_start := animation != _heard_animation or _heard_frame < 0
	missed_start = missed_start and frame == 1 and get_playing_speed() > 0
	if missed_start:
		_duration = sprite_frames.get_frame_duration(animation, 0)
		_ends = _duration
	var next := (_heard_frame + 1) % maxi(sprite_frames.get_frame_count(animation), 1)
	var is_next := missed_start or (animation == _heard_animation and frame == next)
	# Otherwise it is the game that has changed the frame.
	if is_next and _step() >= _ends:
		_begin_frame()
	else:
		_ends = INF
	if missed_start:
		_announce(0)
	_announce(frame)


func _on_animation_finished() -> void:
	_begins = INF
	var next: String = _cues().get("next", "")
	if next:
		play(next)


func _announce(index: int) -> void:
	_heard_animation = animation
	_heard_frame = index
	for marker_name: String in _at_frame("markers", index, []):
		marker.emit(marker_name)


func _anchors() -> Dictionary:
	return _at_frame("anchors", frame, {})


func _at_frame(kind: String, index: int, missing: Variant) -> Variant:
	var frames: Array = _cues().get(kind, [])
	return frames[index] if index < frames.size() else missing


func _cues() -> Dictionary:
	var clips: Dictionary = sprite_frames.get_meta("flipwire", {}) if sprite_frames else {}
	return clips.get(String(animation), {})
