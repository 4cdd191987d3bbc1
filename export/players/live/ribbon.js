// The operation that bends a picture along a path.
import { move } from './matrix.js';
import { Operation, clamp } from './operation.js';
import { Placement } from './painter.js';

/** Each piece of a path is measured along this many chords. */
const CHORDS = 16;

export class Ribbon extends Operation {
  inner = new Placement();
  path = this.inputs[1].value;
  /** Along the path, to the end of each chord. It grows to suit the longest path. */
  distances = new Float64Array(1);
  /** A place on the path, in pieces, and the point and the unit direction there. */
  place = 0;
  found = new Float64Array(4);
  /** A share of the picture's length and a distance from its middle, which `#bend` turns into a point of the ribbon. */
  point = new Float64Array(2);

  /** @param {Placement} placement */
  draw(placement) {
    const { found } = this;
    const chords = ((this.path = this.inputs[1].get()).length / 2 - 1) * CHORDS;
    if (this.distances.length <= chords) this.distances = new Float64Array(chords + 1);
    for (let chord = 0, x = 0, y = 0; chord <= chords; chord++) {
      this.place = chord / CHORDS;
      this.#find();
      this.distances[chord] = chord ? this.distances[chord - 1] + Math.sqrt((found[0] - x) ** 2 + (found[1] - y) ** 2) : 0;
      x = found[0];
      y = found[1];
    }
    this.inner.copy(placement).bender = this;
    this.inputs[0].draw(this.inner);
  }

  /** @param {Placement} placement */
  drawQuad({ matrix }) {
    const { painter } = this.run;
    const { point } = this;
    const { positions, uvs } = painter.surface;
    const face = painter.uvs;
    const count = (this.numbers[0] | 0) - 1;
    const first = painter.reserve(count);
    painter.fillColors(first, count);
    for (let rib = 0; rib <= count; rib++) {
      for (let side = 0; side < 2; side++) {
        point[0] = rib / count;
        point[1] = painter.corners[1 + 6 * side];
        this.#bend();
        move(point, 0, matrix, 0);
        // It is a far corner of the quad before it, and a near one of its own.
        for (let quad = Math.max(rib - 1, 0); quad <= rib && quad < count; quad++) {
          const at = 8 * (first + quad) + 2 * (quad < rib ? 1 + side : 3 * side);
          for (let axis = 0; axis < 2; axis++) {
            positions[at + axis] = point[axis];
            uvs[at + axis] = face[axis] + (face[2 + axis] - face[axis]) * (rib / count) + (face[6 + axis] - face[axis]) * side;
          }
        }
      }
    }
  }

  /** @param {Float64Array} anchor */
  moveAnchor(anchor) {
    for (let at = 0; at < 4; at += 2) {
      this.point[0] = anchor[at] / this.numbers[1];
      this.point[1] = anchor[at + 1];
      this.#bend();
      for (let axis = 0; axis < 2; axis++) anchor[at + axis] = this.point[axis];
    }
  }

  #bend() {
    const { point, found, distances } = this;
    const course = this.inputs[2].get();
    const chords = (this.path.length / 2 - 1) * CHORDS;
    const along = (course[0] + (course[1] - course[0]) * point[0]) * distances[chords];
    const distance = clamp(along, 0, distances[chords]);
    let low = 0;
    for (let high = chords - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (distances[middle] <= distance) low = middle;
      else high = middle - 1;
    }
    const chord = distances[low + 1] - distances[low];
    const aside = point[1] * course[2];
    this.place = (low + (chord > 0 ? (distance - distances[low]) / chord : 0)) / CHORDS;
    this.#find();
    point[0] = found[0] + found[2] * (along - distance) - found[3] * aside;
    point[1] = found[1] + found[3] * (along - distance) + found[2] * aside;
  }

  /** The path is a Catmull-Rom curve through its points. */
  #find() {
    const { path, found } = this;
    const last = (path.length >> 1) - 1;
    const piece = Math.min(this.place | 0, last - 1);
    const t = this.place - piece;
    const before = Math.max(piece - 1, 0);
    const after = Math.min(piece + 2, last);
    for (let axis = 0; axis < 2; axis++) {
      const from = path[2 * piece + axis];
      const to = path[2 * piece + 2 + axis];
      const leaving = (to - path[2 * before + axis]) / (piece + 1 - before);
      const arriving = (path[2 * after + axis] - from) / (after - piece);
      const square = 3 * (to - from) - 2 * leaving - arriving;
      const cube = leaving + arriving - 2 * (to - from);
      found[axis] = from + t * (leaving + t * (square + t * cube));
      found[2 + axis] = leaving + t * (2 * square + 3 * t * cube);
    }
    const speed = Math.sqrt(found[2] * found[2] + found[3] * found[3]);
    found[2] = speed > 1e-12 ? found[2] / speed : 1;
    found[3] = speed > 1e-12 ? found[3] / speed : 0;
  }
}
