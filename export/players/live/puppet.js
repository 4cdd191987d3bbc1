// The operation that draws a puppet's parts on its bones.
import { IDENTITY, compose, invert, move, multiply } from './matrix.js';
import { Operation, clamp } from './operation.js';
import { Placement } from './painter.js';
import { BONE_SIZE, DEPTH, FROM_REST, IN_ORDER, OPACITY, PARENT, POSE_SIZE } from './poses.js';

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
