// Finds whether a point lies on a drawn pixel, by the editor's rule.
import { make } from './dom.js';
import { quadCountOf } from './renderer.js';
/** @import { MeshPlayer } from '../flipwire-mesh.js' */

/** Anything fainter, out of 255, does not count as drawn. */
const MIN_ALPHA = 24;
const QUAD_TRIANGLES = [[0, 1, 2], [0, 2, 3]];

export class HitTest {
  #player;
  #atlas;
  /** Reads one texel at a time, as the atlas may be large. */
  #probe = /** @type {CanvasRenderingContext2D} */ (
    make('canvas', { width: 1, height: 1 }).getContext('2d', { willReadFrequently: true })
  );

  /** @param {MeshPlayer<never>} player @param {HTMLImageElement} atlas */
  constructor(player, atlas) {
    this.#player = player;
    this.#atlas = atlas;
  }

  /** In the player's last pose, and in pixels from the pivot. @param {number} x @param {number} y */
  isDrawnAt(x, y) {
    const { area } = this.#player.clip;
    if (x < area.x || y < area.y || x >= area.x + area.width || y >= area.y + area.height) return false;
    const first = this.#hasBackground() ? 1 : 0;
    for (let quad = quadCountOf(this.#player) - 1; quad >= first; quad--) {
      for (const corners of QUAD_TRIANGLES) {
        const uv = this.#uvAt(4 * quad, corners, x, y);
        if (uv && this.#isOpaqueEnough(quad) && this.#alphaAt(uv) >= MIN_ALPHA) return true;
      }
    }
    return false;
  }

  /** The canvas's background is no part of the picture. In a mesh it is a first quad that just fills the canvas. */
  #hasBackground() {
    const { positions, clip } = this.#player;
    const { x, y, width, height } = clip.area;
    const corners = [x, y, x + width, y, x + width, y + height, x, y + height];
    return corners.every((number, at) => Math.abs(number - positions[at]) < 0.01);
  }

  /** None outside the triangle. @param {number} vertex @param {number[]} corners @param {number} x @param {number} y */
  #uvAt(vertex, corners, x, y) {
    const { positions, uvs } = this.#player;
    const a = 2 * (vertex + corners[0]);
    const b = 2 * (vertex + corners[1]);
    const c = 2 * (vertex + corners[2]);
    const areaA = doubleArea(positions, b, c, x, y);
    const areaB = doubleArea(positions, c, a, x, y);
    const areaC = doubleArea(positions, a, b, x, y);
    const whole = areaA + areaB + areaC;
    if (!(Math.abs(whole) > 1e-6 && Math.min(areaA / whole, areaB / whole, areaC / whole) >= -1e-5)) return undefined;
    return [0, 1].map((axis) => (areaA * uvs[a + axis] + areaB * uvs[b + axis] + areaC * uvs[c + axis]) / whole);
  }

  /** @param {number} quad */
  #isOpaqueEnough(quad) {
    return [3, 7, 11, 15].some((at) => this.#player.colors[16 * quad + at] >= MIN_ALPHA);
  }

  /** @param {number[]} uv */
  #alphaAt([u, v]) {
    const { naturalWidth, naturalHeight } = this.#atlas;
    this.#probe.clearRect(0, 0, 1, 1);
    this.#probe.drawImage(this.#atlas, -Math.floor(u * naturalWidth), -Math.floor(v * naturalHeight));
    return this.#probe.getImageData(0, 0, 1, 1).data[3];
  }
}

/**
 * Twice the signed area between a point and an edge.
 * @param {Float32Array} positions
 * @param {number} from
 * @param {number} to
 * @param {number} x
 * @param {number} y
 */
function doubleArea(positions, from, to, x, y) {
  return (positions[from] - x) * (positions[to + 1] - y) - (positions[from + 1] - y) * (positions[to] - x);
}
