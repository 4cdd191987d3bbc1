extends Node2D
## Plays a crowd of rangers: godot -- COUNT
##
## It prints `crowd A B`, the median milliseconds that a frame takes to set, advance and pose them all, and to do so
## and submit their drawing. They are tiny, so that a software rasteriser hardly counts.

const Player := preload("flipwire_mesh.gd")
const FRAME_SECONDS := 1.0 / 60
const FRAMES := 360
## Each of the two measures ends early after this long.
const MOST_MSEC := 5000
const COLUMNS := 32

var _rangers: Array[Player] = []
var _frame := 0


func _ready() -> void:
	for index in int(OS.get_cmdline_user_args()[0]):
		var ranger := Player.new()
		ranger.file = "res://ranger.flipmesh"
		ranger.play("character")
		ranger.position = Vector2(index % COLUMNS + 0.5, floori(index / float(COLUMNS)) % COLUMNS + 1) * 8
		ranger.scale = Vector2.ONE / 100
		add_child(ranger)
		ranger.set_process(false)
		_rangers.append(ranger)
	await get_tree().process_frame
	var posed := await _median_msec(_pose)
	var drawn := await _median_msec(_draw_frame)
	print("crowd %.3f %.3f" % [posed, drawn])
	get_tree().quit()


func _median_msec(finish: Callable) -> float:
	var times: Array[float] = []
	var deadline := Time.get_ticks_msec() + MOST_MSEC
	while times.size() < FRAMES and Time.get_ticks_msec() < deadline:
		var start := Time.get_ticks_usec()
		_steer()
		await finish.call()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	times.sort()
	return times[times.size() >> 1]


## Each stands, walks, runs, turns and jumps in its own time.
func _steer() -> void:
	_frame += 1
	for index in _rangers.size():
		var ranger := _rangers[index]
		var own := _frame + 37 * index
		ranger.set("speed", roundf(1.4 * sin(own / 50.0)))
		ranger.set("run", own % 400 > 250)
		if own % 310 == 0:
			ranger.fire("jump")
		ranger.advance(FRAME_SECONDS)


func _pose() -> void:
	for ranger in _rangers:
		ranger.pose()


## Godot has each node pose and draw itself, and then renders.
func _draw_frame() -> void:
	await get_tree().process_frame
