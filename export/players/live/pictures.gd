# Operations that draw.

## Keeps the rounding error of 32 bits from deciding a tie.
const NUDGE := 1e-4


## One of the file's clips of tracks.
class FwBaked:
	extends FwOperation

	var _clip: FwData.Clip
	var _painter: FwPainter
	var _surface: FwSurface
	var _grid: float
	## From the pixels that it was recorded in.
	var _shrink: Transform2D
	## What each track that draws last showed. Most hold still, and are moved as a whole.
	var _faces: Array[FwSurface.FwFace]
	var _anchors: Array[FwData.Track]
	var _moves := false

	func prepare() -> bool:
		if numbers.size() != 2 or not are_below([numbers[0]], run.program.parts.size()):
			return false
		_clip = run.program.parts[int(numbers[0])]
		_painter = run.painter
		_surface = _painter.surface
		_grid = run.program.grid
		_shrink = Transform2D.IDENTITY.scaled(Vector2.ONE / numbers[1])
		for track in _clip.tracks:
			_moves = _moves or track.times != PackedFloat64Array([0.0])
			if track.anchor:
				_anchors.append(track)
			else:
				_faces.append(FwSurface.FwFace.new())
				_faces[-1].track = track
		return numbers[1] > 0 and not (_clip.loops and _clip.loop_start >= _clip.duration)

	func draw(matrix: Transform2D, tint: Color) -> void:
		var time := _time() if _moves else 0.0
		if not _painter.is_drawing:
			for track in _anchors:
				_add_anchor(track, time, matrix)
			return
		if not tint.a > 0.0:
			return
		var bender := _painter.bender
		if _grid > 0.0 and not bender:
			matrix = _snapped(matrix)
		for face in _faces:
			if time < face.since or time >= face.until or tint != face.tint or face.swaps != _surface.swaps:
				_surface.fill(face, time, tint)
				face.corners = _shrink * face.corners
			if not face.texture:
				continue
			var blend := face.blend if face.blend > 0 else _painter.blend
			if bender:
				bender.draw_face(face, blend, matrix)
			else:
				_surface.add_quads(face.texture, blend, matrix * face.corners, face.uvs, face.colors)

	func _time() -> float:
		var time := run.clock
		if _clip.loops:
			var period := _clip.duration - _clip.loop_start
			time -= maxf(floorf((time + SAME_SECONDS - _clip.loop_start) / period), 0.0) * period
		return minf(time, _clip.duration) if time > 0.0 else 0.0

	## Pixel art moves in whole pixels. In a mirror, a tie goes the other way.
	func _snapped(matrix: Transform2D) -> Transform2D:
		var origin := matrix.origin
		for axis in 2:
			var is_mirrored := matrix.x.cross(matrix.y) < 0.0 and matrix.x[axis] + matrix.y[axis] < 0.0
			origin[axis] = floorf(origin[axis] / _grid + 0.5 + (-NUDGE if is_mirrored else NUDGE)) * _grid
		return Transform2D(matrix.x, matrix.y, origin)

	func _add_anchor(track: FwData.Track, time: float, matrix: Transform2D) -> void:
		var key := track.key_at(time)
		if key >= 0:
			var anchor := _shrink * _surface.data.anchor_at(track, key, time)
			var bender := _painter.bender
			_painter.add_anchor(track.anchor, matrix * (bender.move_anchor(anchor) if bender else anchor))


class FwStack:
	extends FwOperation

	func draw(matrix: Transform2D, tint: Color) -> void:
		for picture in inputs:
			picture.draw(matrix, tint)


class FwPlace:
	extends FwOperation

	func prepare() -> bool:
		var has_blend := numbers.size() == 1 and numbers[0] < FwData.Blend.size()
		return has_blend and size_of(1) == 7 and size_of(2) == 4

	func draw(matrix: Transform2D, tint: Color) -> void:
		var parts := inputs[1].read()
		var color := inputs[2].read()
		var own := FwMatrix.compose(parts, 0).translated_local(-Vector2(parts[5], parts[6]))
		var painter := run.painter
		var outer := painter.blend
		if numbers[0] >= 0.0:
			painter.blend = int(numbers[0])
		inputs[0].draw(matrix * own, tint * Color(color[0], color[1], color[2], color[3]))
		painter.blend = outer


class FwDigits:
	extends FwOperation

	enum { MINUS = 10, POINT, SEPARATOR }
	enum { DECIMALS, WIDTH, SEPARATES, ALIGN, SPACING, WHOLE, ADVANCES }

	const MAX_DIGITS := 64
	## The greatest whole number that a float holds exactly.
	const MAX_WHOLE := (1 << 53) - 1

	func prepare() -> bool:
		var pictures := inputs.size() - 1
		if pictures <= POINT or numbers.size() != ADVANCES + pictures or size_of(0) < 1:
			return false
		return are_below(numbers.slice(0, 2), MAX_DIGITS) and (pictures > SEPARATOR or numbers[SEPARATES] == 0)

	func draw(matrix: Transform2D, tint: Color) -> void:
		var glyphs := _spell(inputs[0].read()[0])
		var width := -numbers[SPACING]
		for glyph in glyphs:
			width += numbers[ADVANCES + glyph] + numbers[SPACING]
		var x := -width * numbers[ALIGN]
		if numbers[WHOLE] != 0.0:
			x = roundf(x)
		for glyph in glyphs:
			inputs[1 + glyph].draw(matrix.translated_local(Vector2(x, 0.0)), tint)
			x += numbers[ADVANCES + glyph] + numbers[SPACING]

	func _spell(number: float) -> PackedByteArray:
		var glyphs: PackedByteArray = []
		var decimals := int(numbers[DECIMALS])
		var left := 0.0 if is_nan(number) else minf(roundf(absf(number) * pow(10.0, decimals)), MAX_WHOLE)
		var is_negative := number < 0.0 and left > 0.0
		var place := -decimals
		while left > 0.0 or place < maxf(numbers[WIDTH], 1.0):
			if place == 0 and decimals > 0:
				glyphs.append(POINT)
			if place > 0 and place % 3 == 0 and numbers[SEPARATES] != 0.0:
				glyphs.append(SEPARATOR)
			var digit := fmod(left, 10.0)
			glyphs.append(int(digit))
			left = (left - digit) / 10.0
			place += 1
		if is_negative:
			glyphs.append(MINUS)
		glyphs.reverse()
		return glyphs
