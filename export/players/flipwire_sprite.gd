extends AnimatedSprite2D
## Adds markers, anchors and intros to a Flipwire sheet. Each export rewrites this file.

## A frame that holds this marker has begun to play.
signal marker(marker_name: String)

var _heard_animation: StringName
var _heard_frame: int = -1
var _frames_advanced: int = 0
## What was left of the frame after the last step, in the units of a frame's duration.
var _left: float = INF


func _init() -> void:
	frame_changed.connect(_on_frame_changed)
	animation_finished.connect(_on_animation_finished)


func _process(delta: float) -> void:
	_keep_time(delta)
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


## Godot starts a frame at the pace of the one before, so frames of unequal length would drift.
func _keep_time(delta: float) -> void:
	if is_playing() and get_playing_speed() > 0:
		var duration := sprite_frames.get_frame_duration(animation, frame)
		var passed := delta * get_playing_speed() * sprite_frames.get_animation_speed(animation)
		if _frames_advanced == 1 and passed >= _left:
			frame_progress = minf((passed - _left) / duration, 1.0)
		_left = (1.0 - frame_progress) * duration
	else:
		_left = INF
	_frames_advanced = 0


func _on_frame_changed() -> void:
	if not is_playing():
		_heard_frame = -1
		return
	_frames_advanced += 1
	var missed_start := animation != _heard_animation or _heard_frame < 0
	if missed_start and frame == 1 and get_playing_speed() > 0:
		_announce(0)
	_announce(frame)


func _on_animation_finished() -> void:
	var next: String = _cues().get("next", "")
	if next:
		_left = INF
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
