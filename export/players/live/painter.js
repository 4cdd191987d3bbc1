// Puts quads into a player's arrays, and gathers anchors.
import { BLENDS } from '../flipwire-mesh.js';
import { IDENTITY } from './matrix.js';

/**
 * Something that draws each quad of a picture in another shape.
 * @typedef {object} Bender
 * @property {(placement: Placement) => void} drawQuad Takes the quad from the painter.
 * @property {(anchor: Float64Array) => void} moveAnchor
 */

/** What a picture inherits from the operations that draw it. */
export class Placement {
  matrix = IDENTITY.slice();
  tint = new Float64Array(4).fill(1);
  blend = 0;
  hasAnchors = true;
  /** @type {Bender | undefined} */
  bender = undefined;

  /** @param {Placement} other */
  copy(other) {
    for (let at = 0; at < 6; at++) this.matrix[at] = other.matrix[at];
    for (let at = 0; at < 4; at++) this.tint[at] = other.tint[at];
    this.blend = other.blend;
    this.hasAnchors = other.hasAnchors;
    this.bender = other.bender;
    return this;
  }
}

export class Painter {
  /** The quad in hand, in its picture's space. Its UVs are shares of its texture. */
  corners = new Float64Array(8);
  uvs = new Float64Array(8);
  colors = new Uint8ClampedArray(16);
  /** The same colours, as a number for each corner. */
  colorWords = new Uint32Array(this.colors.buffer);
  /** @type {unknown} */
  texture = undefined;
  blend = 0;
  /** Whether quads are wanted, or only anchors. */
  isDrawing = false;
  quadCount = 0;
  /** Each anchor's name, and its x and y and those of a point in its direction. @type {{ name: string, points: Float64Array }[]} */
  anchors = [];
  anchorCount = 0;

  /** @param {import('../flipwire-mesh.js').Surface} surface */
  constructor(surface) {
    this.surface = surface;
    this.surfaceColors = new Uint32Array(surface.colors.buffer);
    this.surfacePoints = new Float64Array(surface.positions.buffer);
  }

  /** Makes room for quads with the texture and the blend in hand, and returns the first. @param {number} count */
  reserve(count) {
    const first = this.quadCount;
    this.surface.batch(this.texture, BLENDS[this.blend], first).count += count;
    this.quadCount += count;
    return first;
  }

  /** Draws the quad in hand. @param {Float64Array} matrix */
  drawQuad(matrix) {
    const quad = this.place(this.corners, matrix, 0);
    for (let at = 0; at < 8; at++) this.surface.uvs[8 * quad + at] = this.uvs[at];
    for (let corner = 0; corner < 4; corner++) this.surfaceColors[4 * quad + corner] = this.colorWords[corner];
  }

  /** Writes only where the next quad lies, and returns it. @param {Float64Array} corners @param {Float64Array} matrix @param {number} m */
  place(corners, matrix, m) {
    const { positions } = this.surface;
    const quad = this.reserve(1);
    for (let at = 0; at < 8; at += 2) {
      const x = corners[at];
      const y = corners[at + 1];
      positions[8 * quad + at] = matrix[m] * x + matrix[m + 2] * y + matrix[m + 4];
      positions[8 * quad + at + 1] = matrix[m + 1] * x + matrix[m + 3] * y + matrix[m + 5];
    }
    return quad;
  }

  /** Gives these quads the colour of the first corner in hand. @param {number} first @param {number} count */
  fillColors(first, count) {
    const { surfaceColors, colorWords } = this;
    for (let at = 4 * first; at < 4 * (first + count); at++) surfaceColors[at] = colorWords[0];
  }

  /** Returns its points, to be filled in. @param {string} name */
  addAnchor(name) {
    const anchor = (this.anchors[this.anchorCount++] ??= { name, points: new Float64Array(4) });
    anchor.name = name;
    return anchor.points;
  }
}
