// The operation that stretches a panel, and keeps its borders as they are.
import { IDENTITY, move } from './matrix.js';
import { Operation } from './operation.js';
import { Placement } from './painter.js';
import { NUDGE } from './pictures.js';

export class Slice extends Operation {
  inner = new Placement();
  /** For each axis, the four edges of the three bands: as baked, and now. */
  baked = this.numbers.subarray(0, 8);
  cuts = new Float64Array(8);

  /** @param {Placement} placement */
  draw(placement) {
    const { baked, cuts } = this;
    const size = this.inputs[1].get();
    for (let axis = 0, at = 0; axis < 2; axis++, at += 4) {
      const first = baked[at + 1] - baked[at];
      const last = baked[at + 3] - baked[at + 2];
      const shrink = first + last > size[axis] ? size[axis] / (first + last) : 1;
      cuts[at] = -this.numbers[8 + axis] * size[axis];
      cuts[at + 3] = cuts[at] + size[axis];
      cuts[at + 1] = cuts[at] + first * shrink;
      cuts[at + 2] = cuts[at + 3] - last * shrink;
    }
    this.inner.copy(placement).bender = this;
    this.inputs[0].draw(this.inner);
  }

  /** @param {Placement} placement */
  drawQuad({ matrix }) {
    const { painter, program: { grid } } = this.run;
    const { corners } = painter;
    for (let at = 0; at < 8; at += 2) {
      this.#stretch(corners, at);
      move(corners, at, matrix, 0);
    }
    if (grid > 0 && Math.abs(matrix[0] * matrix[1]) < NUDGE) {
      for (let at = 0; at < 8; at++) corners[at] = Math.floor(corners[at] / grid + 0.5 + NUDGE) * grid;
    }
    painter.drawQuad(IDENTITY);
  }

  /** It keeps its direction. @param {Float64Array} anchor */
  moveAnchor(anchor) {
    for (let axis = 0; axis < 2; axis++) anchor[2 + axis] -= anchor[axis];
    this.#stretch(anchor, 0);
    for (let axis = 0; axis < 2; axis++) anchor[2 + axis] += anchor[axis];
  }

  /** @param {Float64Array} points @param {number} at */
  #stretch(points, at) {
    const { baked, cuts } = this;
    for (let axis = 0; axis < 2; axis++) {
      const place = points[at + axis];
      const band = 4 * axis + (place > baked[4 * axis + 2] ? 2 : place > baked[4 * axis + 1] ? 1 : 0);
      const width = baked[band + 1] - baked[band];
      points[at + axis] = cuts[band] + (place - baked[band]) * (width > 0 ? (cuts[band + 1] - cuts[band]) / width : 1);
    }
  }
}
