// A matrix is six numbers, a b c d x y, at some place in an array. It takes (u, v) to (au + cv + x, bu + dv + y).

export const RADIANS = Math.PI / 180;
export const IDENTITY = Float64Array.of(1, 0, 0, 1, 0, 0);
/** The last angle of each of 64 bones, with its cosine and sine. Each limb and tail needs those of all the bones above it. */
const turns = new Float64Array(0x200).fill(NaN);

/**
 * Writes `outer` × `inner`. The result may take the place of either.
 * @param {Float64Array} result @param {number} at
 * @param {Float64Array} outer @param {number} o
 * @param {Float64Array} inner @param {number} i
 */
export function multiply(result, at, outer, o, inner, i) {
  const a = outer[o], b = outer[o + 1], c = outer[o + 2], d = outer[o + 3], x = outer[o + 4], y = outer[o + 5];
  const e = inner[i], f = inner[i + 1], g = inner[i + 2], h = inner[i + 3], u = inner[i + 4], v = inner[i + 5];
  result[at] = a * e + c * f;
  result[at + 1] = b * e + d * f;
  result[at + 2] = a * g + c * h;
  result[at + 3] = b * g + d * h;
  result[at + 4] = a * u + c * v + x;
  result[at + 5] = b * u + d * v + y;
}

/**
 * Writes the matrix of five numbers: x, y, degrees, and the scale along each axis.
 * @param {Float64Array} result @param {number} at @param {Float64Array} parts @param {number} from
 */
export function compose(result, at, parts, from) {
  const known = from & 0x1f8;
  if (turns[known] !== parts[from + 2]) {
    turns[known] = parts[from + 2];
    turns[known + 1] = Math.cos(parts[from + 2] * RADIANS);
    turns[known + 2] = Math.sin(parts[from + 2] * RADIANS);
  }
  const cos = turns[known + 1];
  const sin = turns[known + 2];
  result[at] = cos * parts[from + 3];
  result[at + 1] = sin * parts[from + 3];
  result[at + 2] = -sin * parts[from + 4];
  result[at + 3] = cos * parts[from + 4];
  result[at + 4] = parts[from];
  result[at + 5] = parts[from + 1];
}

/**
 * Moves a point.
 * @param {Float64Array} points @param {number} at @param {Float64Array} matrix @param {number} m
 */
export function move(points, at, matrix, m) {
  const u = points[at];
  const v = points[at + 1];
  points[at] = matrix[m] * u + matrix[m + 2] * v + matrix[m + 4];
  points[at + 1] = matrix[m + 1] * u + matrix[m + 3] * v + matrix[m + 5];
}

/** Turns a matrix into its inverse, which is not finite if it has none. @param {Float64Array} matrix */
export function invert(matrix) {
  const a = matrix[0], b = matrix[1], c = matrix[2], d = matrix[3], x = matrix[4], y = matrix[5];
  const area = a * d - b * c;
  matrix[0] = d / area;
  matrix[1] = -b / area;
  matrix[2] = -c / area;
  matrix[3] = a / area;
  matrix[4] = (c * y - d * x) / area;
  matrix[5] = (b * x - a * y) / area;
}
