extends SceneTree
## Plays frames of very unequal length in uneven steps, and prints an error wherever the sprite is
## not where the clock says: godot --headless --fixed-fps 60 --script driver.gd

const Sprite := preload("flipwire_sprite.gd")
const DURATIONS: Array[float] = [0.5, 1.0, 1.0, 1.0, 2.0, 5.0, 20.0]

var _heard: int


func _initialize() -> void:
	seed(1)
	for trial in 100:
		var durations: Array[float] = []
		for index in randi_range(6, 9):
			durations.append(DURATIONS.pick_random())
		await _play(durations)
	await _pause_on_a_hold()
	quit()


func _play(durations: Array[float]) -> void:
	var sprite := await _start(durations)
	var begun := 1
	var into_frame := 0.0
	for step in 40:
		into_frame += await _step(randf_range(0.3, 2.4))
		while into_frame >= durations[(begun - 1) % durations.size()]:
			into_frame -= durations[(begun - 1) % durations.size()]
			begun += 1
		var frame := (begun - 1) % durations.size()
		if not _is_at(sprite, frame, into_frame / durations[frame]) or _heard != begun:
			push_error("%s is wrong at step %d" % [durations, step])
			break
	sprite.free()


func _pause_on_a_hold() -> void:
	Engine.time_scale = 2.5
	var sprite := await _start([1.0, 20.0])
	sprite.frame_changed.connect(sprite.pause)
	await process_frame
	if not _is_at(sprite, 1, 0.0):
		push_error("a sprite that paused as a frame began is at %f of it" % sprite.frame_progress)
	sprite.free()


## A loop with a marker on each frame, of which one of duration 1 lasts a tick.
func _start(durations: Array[float]) -> Sprite:
	var frames := SpriteFrames.new()
	var markers: Array[Array] = []
	frames.set_animation_speed("default", 60)
	for duration in durations:
		frames.add_frame("default", PlaceholderTexture2D.new(), duration)
		markers.append(["tick"])
	frames.set_meta("flipwire", {"default": {"markers": markers}})
	await process_frame
	var sprite := Sprite.new()
	sprite.sprite_frames = frames
	sprite.marker.connect(func(_name: String) -> void: _heard += 1)
	root.add_child(sprite)
	sprite.play()
	_heard = 0
	return sprite


func _is_at(sprite: Sprite, frame: int, progress: float) -> bool:
	return sprite.frame == frame and absf(sprite.frame_progress - progress) < 0.001


## Lets one step pass, and returns its length in ticks. A time scale acts on the step after this.
func _step(next_ticks: float) -> float:
	var ticks := root.get_process_delta_time() * 60
	Engine.time_scale = next_ticks
	await process_frame
	return ticks
