// Operations that draw.
import { COLORS, CORNERS, IMAGE, KEY_SIZE, MOVES, QUADS, SECONDS, UVS } from '../flipwire-mesh.js';
import { compose, move, multiply } from './matrix.js';
import { Operation, SAME_SECONDS, clamp } from './operation.js';
import { Placement } from './painter.js';

/** An anchor's direction is taken this near to it, as a share of its arm, so that a bend does not mislead. */
const ARM_SHARE = 1e-3;
/** Keeps rounding error from deciding a tie. */
export const NUDGE = 1e-6;

/** Whether a track always shows one quad, as it is. @param {import('../flipwire-mesh.js').Track} track */
function isStill({ anchor, keys }) {
  return anchor === undefined && keys.length === KEY_SIZE && keys[SECONDS] <= 0 && keys[QUADS] === 1;
}

/** One of the file's clips of tracks. */
export class Baked extends Operation {
  clip = this.run.program.parts[this.numbers[0]];
  /** From the pixels that it was recorded in. */
  shrink = 1 / this.numbers[1];
  matrix = new Float64Array(6);
  time = 0;
  /** How far it is from the key in hand to the next. */
  share = 0;
  isStill = this.clip.tracks.length === 1 && isStill(this.clip.tracks[0]);

  still() {
    return this.isStill ? this : undefined;
  }

  /** @param {Placement} placement */
  draw(placement) {
    const { painter } = this.run;
    const { tracks, duration, loops, loopStart } = this.clip;
    const { clock } = this.run;
    const isDrawn = painter.isDrawing && placement.tint[3] > 0;
    const period = duration - loopStart;
    const rounds = loops ? Math.max(Math.floor((clock + SAME_SECONDS - loopStart) / period), 0) : 0;
    this.time = clamp(clock - rounds * period, 0, duration);
    this.#snap(placement);
    for (let index = 0; index < tracks.length; index++) {
      const track = tracks[index];
      const isAnchor = track.anchor !== undefined;
      const key = (isAnchor ? placement.hasAnchors : isDrawn) ? this.#findKey(track.keys) : -1;
      if (key >= 0 && isAnchor) this.#addAnchor(track, key, placement);
      else if (key >= 0) this.#drawTrack(track, key, placement);
    }
  }

  /** Pixel art moves in whole pixels. In a mirror, a tie goes the other way. @param {Placement} placement */
  #snap(placement) {
    const { matrix } = this;
    const { grid } = this.run.program;
    for (let at = 0; at < 6; at++) matrix[at] = placement.matrix[at];
    for (let axis = 0; axis < 2 && grid > 0; axis++) {
      const isMirrored = matrix[0] * matrix[3] < matrix[1] * matrix[2] && matrix[axis] + matrix[axis + 2] < 0;
      matrix[4 + axis] = Math.floor(matrix[4 + axis] / grid + 0.5 + (isMirrored ? -NUDGE : NUDGE)) * grid;
    }
  }

  /** Where the key that shows starts, or -1. It also sets `share`. @param {Float64Array} keys */
  #findKey(keys) {
    let low = 0;
    for (let high = (keys.length / KEY_SIZE) | 0; low < high; ) {
      const middle = (low + high) >> 1;
      if (keys[middle * KEY_SIZE + SECONDS] <= this.time) low = middle + 1;
      else high = middle;
    }
    const key = (low - 1) * KEY_SIZE;
    if (low === 0 || keys[key + QUADS] === 0) return -1;
    this.share = keys[key + MOVES] ? (this.time - keys[key + SECONDS]) / (keys[key + KEY_SIZE + SECONDS] - keys[key + SECONDS]) : 0;
    return key;
  }

  /** @param {import('../flipwire-mesh.js').Track} track @param {number} key @param {Placement} placement */
  #addAnchor({ keys, anchor = '' }, key, placement) {
    const { painter, program } = this.run;
    const { points } = program.data;
    const found = painter.addAnchor(anchor);
    const from = 2 * keys[key + CORNERS];
    const to = 2 * keys[keys[key + MOVES] ? key + KEY_SIZE + CORNERS : key + CORNERS];
    for (let at = 0; at < 4; at++) found[at] = (points[from + at] + (points[to + at] - points[from + at]) * this.share) * this.shrink;
    for (let axis = 0; axis < 2; axis++) found[2 + axis] = found[axis] + (found[2 + axis] - found[axis]) * ARM_SHARE;
    placement.bender?.moveAnchor(found);
    move(found, 0, placement.matrix, 0);
    move(found, 2, placement.matrix, 0);
  }

  /** @param {import('../flipwire-mesh.js').Track} track @param {number} key @param {Placement} placement */
  #drawTrack(track, key, placement) {
    const { painter, program } = this.run;
    const { keys } = track;
    const { points, colors } = program.data;
    const { share, shrink } = this;
    const skin = painter.surface.skinOf(track, keys[key + IMAGE] | 0);
    if (!skin) return;
    const { area } = skin;
    const next = keys[key + MOVES] ? key + KEY_SIZE : key;
    painter.texture = skin.texture;
    painter.blend = track.blendIndex || placement.blend;
    for (let vertex = 0; vertex < 4 * keys[key + QUADS]; vertex += 4) {
      const corner = 2 * (keys[key + CORNERS] + vertex);
      const nextCorner = 2 * (keys[next + CORNERS] + vertex);
      const uv = 2 * (keys[key + UVS] + vertex);
      const nextUv = 2 * (keys[next + UVS] + vertex);
      const color = 4 * (keys[key + COLORS] + vertex);
      const nextColor = 4 * (keys[next + COLORS] + vertex);
      for (let at = 0; at < 8; at++) {
        const across = points[uv + at] + (points[nextUv + at] - points[uv + at]) * share;
        painter.corners[at] = (points[corner + at] + (points[nextCorner + at] - points[corner + at]) * share) * shrink;
        painter.uvs[at] = at & 1 ? area.y + across * area.height : area.x + across * area.width;
      }
      for (let at = 0; at < 16; at++) {
        painter.colors[at] = (colors[color + at] + (colors[nextColor + at] - colors[color + at]) * share) * placement.tint[at & 3];
      }
      if (placement.bender) placement.bender.drawQuad(placement);
      else painter.drawQuad(this.matrix);
    }
  }
}

export class Stack extends Operation {
  /** @param {Placement} placement */
  draw(placement) {
    for (let index = 0; index < this.inputs.length; index++) this.inputs[index].draw(placement);
  }
}

export class Place extends Operation {
  inner = new Placement();
  matrix = new Float64Array(6);

  /** @param {Placement} placement */
  draw(placement) {
    const { inner, matrix, inputs } = this;
    const parts = inputs[1].get();
    const tint = inputs[2].get();
    inner.copy(placement);
    compose(matrix, 0, parts, 0);
    for (let axis = 0; axis < 2; axis++) matrix[4 + axis] -= matrix[axis] * parts[5] + matrix[2 + axis] * parts[6];
    multiply(inner.matrix, 0, placement.matrix, 0, matrix, 0);
    for (let channel = 0; channel < 4; channel++) inner.tint[channel] *= tint[channel];
    if (this.numbers[0] >= 0) inner.blend = this.numbers[0] | 0;
    inputs[0].draw(inner);
  }
}

const [MINUS, POINT, SEPARATOR] = [10, 11, 12];

export class Digits extends Operation {
  inner = new Placement();
  /** From right to left. */
  signs = new Uint8Array(64);

  /** @param {Placement} placement */
  draw(placement) {
    const { numbers, signs, inner } = this;
    const { matrix } = placement;
    const count = this.#spell();
    const align = numbers[3];
    const spacing = numbers[4];
    let width = -spacing;
    for (let index = 0; index < count; index++) width += numbers[6 + signs[index]] + spacing;
    let x = numbers[5] ? Math.sign(-width) * Math.round(Math.abs(width * align)) : -width * align;
    inner.copy(placement);
    for (let index = count - 1; index >= 0; index--) {
      for (let axis = 0; axis < 2; axis++) inner.matrix[4 + axis] = matrix[4 + axis] + matrix[axis] * x;
      this.inputs[1 + signs[index]].draw(inner);
      x += numbers[6 + signs[index]] + spacing;
    }
  }

  /** Fills `signs`, and returns how many there are. */
  #spell() {
    const { numbers, signs } = this;
    const value = this.inputs[0].get()[0];
    const decimals = numbers[0];
    let left = Math.min(Math.round(Math.abs(value) * 10 ** decimals), Number.MAX_SAFE_INTEGER);
    let count = 0;
    const isNegative = value < 0 && left > 0;
    for (let place = -decimals | 0; left > 0 || place < Math.max(numbers[1], 1); place++) {
      if (place === 0 && decimals > 0) signs[count++] = POINT;
      if (place > 0 && place % 3 === 0 && numbers[2]) signs[count++] = SEPARATOR;
      signs[count++] = left % 10;
      left = (left - (left % 10)) / 10;
    }
    if (isNegative) signs[count++] = MINUS;
    return count;
  }
}
