// Operations that draw a picture in another shape: a panel, a ribbon, and a puppet's parts.
import { IDENTITY, compose, invert, move, multiply } from './matrix.js';
import { Operation, clamp } from './operation.js';
import { Placement } from './painter.js';
import { NUDGE } from './pictures.js';
import { BONE_SIZE, DEPTH, FROM_REST, IN_ORDER, OPACITY, PARENT, POSE_SIZE } from './poses.js';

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

const POINT_STEPS = 32;
const WEIGHT_STEPS = 4096;

/** A bent part's mesh, which all players share. */
class Skin {
  /** @type {WeakMap<Float64Array, Skin>} */
  static known = new WeakMap();

  /** @param {Float64Array} numbers */
  constructor(numbers) {
    const count = numbers[1];
    const moves = [];
    const weights = [];
    this.points = new Float64Array(2 * count);
    /** For each point, where its pulls end. */
    this.ends = new Int32Array(count);
    let at = 2;
    for (let point = 0; point < count; point++) {
      for (let axis = 0; axis < 2; axis++) this.points[2 * point + axis] = numbers[at++] / POINT_STEPS;
      for (let pulls = numbers[at++]; pulls > 0; pulls--) {
        moves.push(6 * numbers[at++]);
        weights.push(numbers[at++] / WEIGHT_STEPS);
      }
      this.ends[point] = moves.length;
    }
    /** For each pull, where its bone's matrix lies, and its weight. */
    this.moves = Int32Array.from(moves);
    this.weights = Float64Array.from(weights);
    /** For each corner of each quad, where its point lies. */
    this.corners = Int32Array.from(numbers.subarray(at), (point) => 2 * point);
    this.posed = new Float32Array(2 * count);
    /** The same, with x and y as one number to copy. */
    this.posedPoints = new Float64Array(this.posed.buffer);
    Skin.known.set(numbers, this);
  }
}

class BentPart {
  /** From the mesh to its texture. */
  static toUvs = new Float64Array(6);
  static fromShares = new Float64Array(6);

  /** @param {Puppet} puppet @param {Float64Array} numbers */
  constructor(puppet, numbers) {
    this.puppet = puppet;
    this.skin = Skin.known.get(numbers) ?? new Skin(numbers);
  }

  drawQuad() {
    this.#paint(this.place());
  }

  /** Writes only where its quads lie, and returns the first. */
  place() {
    const { painter } = this.puppet.run;
    const { surfacePoints } = painter;
    const { corners, posedPoints } = this.skin;
    const first = painter.reserve(corners.length >> 2);
    this.#pose();
    for (let corner = 0, at = 4 * first; corner < corners.length; corner++) surfacePoints[at++] = posedPoints[corners[corner] >> 1];
    return first;
  }

  /** It goes with the nearest point. @param {Float64Array} anchor */
  moveAnchor(anchor) {
    const { points, ends, moves, weights } = this.skin;
    const { toUvs: matrix } = BentPart;
    let nearest = 0;
    for (let point = 0, least = Infinity; point < ends.length; point++) {
      const squared = (points[2 * point] - anchor[0]) ** 2 + (points[2 * point + 1] - anchor[1]) ** 2;
      if (squared < least) nearest = point;
      least = Math.min(least, squared);
    }
    matrix.fill(0);
    for (let pull = nearest ? ends[nearest - 1] : 0; pull < ends[nearest]; pull++) {
      for (let at = 0; at < 6; at++) matrix[at] += this.puppet.moves[moves[pull] + at] * weights[pull];
    }
    move(anchor, 0, matrix, 0);
    move(anchor, 2, matrix, 0);
  }

  #pose() {
    const { points, ends, moves, weights, posed } = this.skin;
    const matrices = this.puppet.moves;
    for (let point = 0, pull = 0; point < ends.length; point++) {
      const u = points[2 * point];
      const v = points[2 * point + 1];
      let x = 0;
      let y = 0;
      for (const end = ends[point]; pull < end; pull++) {
        const at = moves[pull];
        const weight = weights[pull];
        x += (matrices[at] * u + matrices[at + 2] * v + matrices[at + 4]) * weight;
        y += (matrices[at + 1] * u + matrices[at + 3] * v + matrices[at + 5]) * weight;
      }
      posed[2 * point] = x;
      posed[2 * point + 1] = y;
    }
  }

  /** Writes the UVs and the colours. @param {number} first */
  #paint(first) {
    const { painter } = this.puppet.run;
    const { uvs } = painter.surface;
    const { points, corners } = this.skin;
    const { toUvs, fromShares } = BentPart;
    spanQuad(fromShares, painter.corners);
    invert(fromShares);
    spanQuad(toUvs, painter.uvs);
    multiply(toUvs, 0, toUvs, 0, fromShares, 0);
    painter.fillColors(first, corners.length >> 2);
    for (let corner = 0, at = 8 * first; corner < corners.length; corner++, at += 2) {
      const x = points[corners[corner]];
      const y = points[corners[corner] + 1];
      uvs[at] = toUvs[0] * x + toUvs[2] * y + toUvs[4];
      uvs[at + 1] = toUvs[1] * x + toUvs[3] * y + toUvs[5];
    }
  }
}

/** Writes the matrix that takes the unit square to a quad. @param {Float64Array} matrix @param {Float64Array} quad */
function spanQuad(matrix, quad) {
  for (let axis = 0; axis < 2; axis++) {
    matrix[axis] = quad[2 + axis] - quad[axis];
    matrix[2 + axis] = quad[6 + axis] - quad[axis];
    matrix[4 + axis] = quad[axis];
  }
}

/** A part of a puppet. If it shows the same still as in the last pose, its UVs and colours are there already. */
class Part {
  /** What it last drew, if that was a still. @type {object | undefined} */
  still = undefined;
  /** Where that lay, and how it looked. */
  first = 0;
  opacity = 1;
  /** @type {unknown} */
  texture = undefined;
  blend = 0;
  /** Of a rigid one, at rest. */
  corners = new Float64Array(8);

  /** @param {Puppet} puppet @param {number} index */
  constructor(puppet, index) {
    const binding = puppet.inputs[3 + 2 * index].value;
    this.index = index;
    this.art = puppet.inputs[2 + 2 * index];
    this.bone = binding[0] | 0;
    this.bender = binding.length > 1 ? new BentPart(puppet, binding) : undefined;
  }
}

export class Puppet extends Operation {
  inner = new Placement();
  /** For each bone, how it has moved from rest, and on into the player's space. */
  moves = this.run.program.scratch((6 * this.inputs[1].value.length) / POSE_SIZE);
  parts = Array.from({ length: this.inputs.length / 2 - 1 }, (_, index) => new Part(this, index));
  /** How it was last drawn, and in which of the surface's poses. */
  last = new Placement();
  lastPose = -1;

  /** @param {Placement} placement */
  draw(placement) {
    const { parts } = this;
    const { painter } = this.run;
    const pose = this.inputs[1].get();
    const looksSame = painter.isDrawing && this.#looksSame(placement);
    this.#findMoves(pose, placement.matrix);
    this.#sort(pose);
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      const opacity = part.bone < 0 ? 1 : clamp(pose[part.bone * POSE_SIZE + OPACITY], 0, 1);
      const still = part.art.still();
      const isThere = looksSame && still && still === part.still && opacity === part.opacity && painter.quadCount === part.first;
      if (isThere) this.#move(part);
      else if (painter.isDrawing || !still) this.#drawPart(part, placement, pose);
    }
  }

  /** Whether it was drawn in the last pose, and with the same tint and blend. @param {Placement} placement */
  #looksSame(placement) {
    const { last } = this;
    const { poseCount } = this.run.painter.surface;
    let isSame = poseCount === this.lastPose + 1 && placement.blend === last.blend;
    for (let at = 0; at < 4; at++) isSame &&= placement.tint[at] === last.tint[at];
    this.lastPose = poseCount;
    last.copy(placement);
    return isSame;
  }

  /** @param {Part} part @param {Placement} placement @param {Float64Array} pose */
  #drawPart(part, placement, pose) {
    const { inner, moves } = this;
    const { painter, program } = this.run;
    const { art, bone, bender } = part;
    const first = painter.quadCount;
    const opacity = bone < 0 ? 1 : clamp(pose[bone * POSE_SIZE + OPACITY], 0, 1);
    inner.copy(placement).bender = bender;
    inner.tint[3] *= opacity;
    for (let at = 0; bone >= 0 && at < 6; at++) inner.matrix[at] = bender ? IDENTITY[at] : moves[6 * bone + at];
    art.draw(inner);
    if (!painter.isDrawing) return;
    // Pixel art must be snapped each time.
    part.still = painter.quadCount > first && bone >= 0 && (bender || program.grid === 0) ? art.still() : undefined;
    part.first = first;
    part.opacity = opacity;
    part.texture = painter.texture;
    part.blend = painter.blend;
    part.corners.set(painter.corners);
  }

  /** @param {Part} part */
  #move({ texture, blend, bender, bone, corners }) {
    const { painter } = this.run;
    painter.texture = texture;
    painter.blend = blend;
    if (bender) bender.place();
    else painter.place(corners, this.moves, 6 * bone);
  }

  /** @param {Float64Array} pose @param {Float64Array} outer */
  #findMoves(pose, outer) {
    const { moves } = this;
    const skeleton = this.inputs[0].value;
    for (let at = 0; at < skeleton.length; at += BONE_SIZE) {
      const bone = skeleton[at + IN_ORDER] | 0;
      const parent = skeleton[bone * BONE_SIZE + PARENT] | 0;
      compose(moves, 6 * bone, pose, bone * POSE_SIZE);
      multiply(moves, 6 * bone, parent < 0 ? outer : moves, parent < 0 ? 0 : 6 * parent, moves, 6 * bone);
    }
    for (let bone = 0; 6 * bone < moves.length; bone++) multiply(moves, 6 * bone, moves, 6 * bone, skeleton, bone * BONE_SIZE + FROM_REST);
  }

  /** By depth, and then in their own order. They are nearly always sorted already. @param {Float64Array} pose */
  #sort(pose) {
    const { parts } = this;
    for (let index = 1; index < this.numbers[0]; index++) {
      const part = parts[index];
      const depth = part.bone < 0 ? 0 : pose[part.bone * POSE_SIZE + DEPTH];
      let place = index;
      for (; place > 0; place--) {
        const behind = parts[place - 1];
        const theirs = behind.bone < 0 ? 0 : pose[behind.bone * POSE_SIZE + DEPTH];
        if (theirs < depth || (theirs === depth && behind.index < part.index)) break;
        parts[place] = behind;
      }
      parts[place] = part;
    }
  }
}
