// Operations on poses. A pose is eight numbers for each bone, and a skeleton is nine.
import { IDENTITY, RADIANS, compose, invert, move, multiply } from './matrix.js';
import { Memory, stepSpring } from './memory.js';
import { Operation, clamp } from './operation.js';

export const [X, Y, ROTATION, SCALE_X, SCALE_Y, OPACITY, DEPTH, FRAME, POSE_SIZE] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const [IN_ORDER, PARENT, LENGTH, FROM_REST, BONE_SIZE] = [0, 1, 2, 3, 9];

const local = new Float64Array(6);
const above = new Float64Array(6);
const point = new Float64Array(2);

/** A rotation to turn to, and the share of the way to go. A fraction that is passed or returned is boxed. */
const turn = { goal: 0, share: 1 };

/** Makes the `turn`, the shorter way. @param {Float64Array} pose @param {number} at Where a bone's numbers start. */
function makeTurn(pose, at) {
  const way = turn.goal - pose[at + ROTATION];
  pose[at + ROTATION] += (Math.abs(way) <= 180 ? way : way - Math.floor((way + 180) / 360) * 360) * turn.share;
  turn.share = 1;
}

/**
 * Mixes the bone whose numbers start at `at`, by the amount at a place in `amounts`.
 * @param {Float64Array} pose @param {Float64Array} other @param {number} at
 * @param {Float64Array} amounts @param {number} place
 */
export function mixBone(pose, other, at, amounts, place) {
  const amount = amounts[place];
  turn.goal = other[at + ROTATION];
  turn.share = amount;
  makeTurn(pose, at);
  for (let channel = X; channel < POSE_SIZE; channel++, at++) {
    if (amount === 1 || (channel >= DEPTH && amount > 0.5)) pose[at] = other[at];
    else if (channel < DEPTH && channel !== ROTATION) pose[at] += (other[at] - pose[at]) * amount;
  }
}

/**
 * Writes the matrix from a bone's space to rig space. Bone -1 is rig space itself.
 * @param {Float64Array} result @param {Float64Array} skeleton @param {Float64Array} pose @param {number} bone
 */
function findMatrix(result, skeleton, pose, bone) {
  for (let at = 0; at < 6; at++) result[at] = IDENTITY[at];
  for (; bone >= 0; bone = skeleton[bone * BONE_SIZE + PARENT] | 0) {
    compose(local, 0, pose, bone * POSE_SIZE);
    multiply(result, 0, local, 0, result, 0);
  }
}

/**
 * Turns a bone towards `point`, which is in rig space. `above` is its parent's matrix. It uses both up.
 * @param {Float64Array} pose @param {number} at
 */
function aim(pose, at) {
  invert(above);
  move(point, 0, above, 0);
  const sign = pose[at + SCALE_X] < 0 ? -1 : 1;
  const x = sign * (point[0] - pose[at + X]);
  const y = sign * (point[1] - pose[at + Y]);
  const squared = x * x + y * y;
  turn.goal = Math.atan2(y, x) / RADIANS;
  if (squared > 1e-24 && squared < Infinity) makeTurn(pose, at);
}

export class Adjust extends Operation {
  prepare() {
    this.sizeLike(this.inputs[0]);
  }

  compute() {
    const { value, numbers } = this;
    const changes = this.inputs[1].get();
    value.set(this.inputs[0].get());
    for (let index = 0; index < numbers.length; index++) {
      const at = numbers[index] | 0;
      const channel = at % POSE_SIZE;
      if (channel < SCALE_X) value[at] += changes[index];
      else value[at] = channel < DEPTH ? value[at] * changes[index] : changes[index];
    }
  }
}

export class Overlay extends Operation {
  prepare() {
    this.sizeLike(this.inputs[0]);
  }

  compute() {
    const { value, numbers, inputs } = this;
    const over = inputs[1].get();
    const amount = inputs[2].get();
    value.set(inputs[0].get());
    for (let index = 0; index < numbers.length; index++) {
      const at = (numbers[index] | 0) * POSE_SIZE;
      if (inputs.length > 3) this.#add(at);
      else mixBone(value, over, at, amount, 0);
    }
  }

  /** Adds how far one bone is from rest. @param {number} at */
  #add(at) {
    const { value, inputs } = this;
    const over = inputs[1].value;
    const amount = inputs[2].value[0];
    const rest = inputs[3].value;
    for (let channel = X; channel < POSE_SIZE; channel++, at++) {
      if (channel < SCALE_X) value[at] += (over[at] - rest[at]) * amount;
      else if (channel < DEPTH) value[at] *= rest[at] === 0 ? 1 : 1 + (over[at] / rest[at] - 1) * amount;
      else if (amount > 0.5 && over[at] !== rest[at]) value[at] = over[at];
    }
  }
}

export class Joint extends Operation {
  prepare() {
    this.value = new Float64Array(3);
  }

  compute() {
    const { value } = this;
    const skeleton = this.inputs[0].value;
    const pose = this.inputs[1].get();
    const bone = this.numbers[0] | 0;
    value[0] = this.inputs[2].get()[0] * skeleton[bone * BONE_SIZE + LENGTH];
    value[1] = 0;
    findMatrix(above, skeleton, pose, bone);
    move(value, 0, above, 0);
    // Rounding must not turn 180° into -180°.
    value[2] = Math.atan2(Math.abs(above[1]) < 1e-12 ? 0 : above[1], above[0]) / RADIANS;
  }
}

/** Inverse kinematics. */
export class Reach extends Operation {
  skeleton = this.inputs[0].value;
  bone = this.numbers[0] | 0;
  parent = this.skeleton[this.bone * BONE_SIZE + PARENT] | 0;
  /** 1 to bend clockwise, -1 not to, and 0 to turn the bone alone. */
  side = this.numbers[1];
  /** How far the target is from the parent, and the rotation at which the limb is straight. */
  distance = 0;
  straight = 0;
  /** The bend that is being tried, and where that puts the tip, before the parent turns. */
  bend = 0;
  span = new Float64Array(2);
  matrix = new Float64Array(6);

  prepare() {
    this.sizeLike(this.inputs[1]);
  }

  compute() {
    const { value, skeleton, numbers, matrix } = this;
    const pose = this.inputs[1].get();
    const target = this.inputs[2].get();
    value.set(pose);
    point.set(target);
    if (this.side === 0) {
      findMatrix(above, skeleton, value, this.parent);
      aim(value, this.bone * POSE_SIZE);
    } else {
      this.#bendLimb();
    }
    // These children keep pointing as they did.
    for (let index = 2; index < numbers.length; index++) {
      const child = numbers[index] | 0;
      findMatrix(matrix, skeleton, pose, child);
      findMatrix(above, skeleton, value, this.bone);
      for (let axis = 0; axis < 2; axis++) point[axis] = value[child * POSE_SIZE + axis];
      move(point, 0, above, 0);
      for (let axis = 0; axis < 2; axis++) point[axis] += matrix[axis];
      aim(value, child * POSE_SIZE);
    }
  }

  #bendLimb() {
    const { value, skeleton, span } = this;
    const upper = this.parent * POSE_SIZE;
    const lower = this.bone * POSE_SIZE;
    findMatrix(above, skeleton, value, skeleton[this.parent * BONE_SIZE + PARENT] | 0);
    invert(above);
    move(point, 0, above, 0);
    const x = point[0] - value[upper + X];
    const y = point[1] - value[upper + Y];
    this.distance = Math.sqrt(x * x + y * y);
    if (!(this.distance < Infinity)) return;
    this.#findBend();
    this.#findSpan();
    turn.goal = this.straight + this.side * this.bend;
    makeTurn(value, lower);
    if (this.distance <= 1e-12 || span[0] * span[0] + span[1] * span[1] <= 1e-24) return;
    turn.goal = (Math.atan2(y, x) - Math.atan2(span[1], span[0])) / RADIANS;
    makeTurn(value, upper);
  }

  #findBend() {
    const { value } = this;
    const lower = this.bone * POSE_SIZE;
    const x = value[lower + X];
    const y = value[lower + Y];
    const across = Math.abs(value[this.parent * POSE_SIZE + SCALE_X]);
    const down = Math.abs(value[this.parent * POSE_SIZE + SCALE_Y]);
    const first = Math.sqrt(x * x + y * y);
    const second = Math.abs(this.skeleton[this.bone * BONE_SIZE + LENGTH] * value[lower + SCALE_X]);
    const sign = value[lower + SCALE_X] < 0 ? -1 : 1;
    const distance = this.distance / across;
    this.straight = Math.atan2(sign * y, sign * x) / RADIANS;
    if (first * second * (across + down) === 0) {
      this.straight = value[lower + ROTATION];
      this.bend = 0;
    } else if (across === down) {
      this.bend = Math.acos(clamp((distance * distance - first * first - second * second) / (2 * first * second), -1, 1)) / RADIANS;
    } else {
      this.#searchForBend();
    }
  }

  /** An uneven scale puts the tip on an ellipse, for which the law of cosines does not hold. */
  #searchForBend() {
    const { span } = this;
    let best = 0;
    let least = Infinity;
    let wasShort = true;
    for (let degrees = 0; degrees <= 180; degrees++) {
      this.bend = degrees;
      this.#findSpan();
      const miss = Math.sqrt(span[0] * span[0] + span[1] * span[1]) - this.distance;
      if (miss < 0 && !wasShort) return this.#halve();
      wasShort = miss < 0;
      if (Math.abs(miss) < least) best = degrees;
      least = Math.min(least, Math.abs(miss));
    }
    this.bend = best;
  }

  /** Closes in on the bend, within the last degree, past which the tip falls short. */
  #halve() {
    const { span } = this;
    this.bend -= 1;
    for (let step = 0.5; step > 1e-9; step /= 2) {
      this.bend += step;
      this.#findSpan();
      if (Math.sqrt(span[0] * span[0] + span[1] * span[1]) < this.distance) this.bend -= step;
    }
  }

  #findSpan() {
    const { value } = this;
    const upper = this.parent * POSE_SIZE;
    const lower = this.bone * POSE_SIZE;
    const length = this.skeleton[this.bone * BONE_SIZE + LENGTH] * value[lower + SCALE_X];
    const angle = (this.straight + this.side * this.bend) * RADIANS;
    this.span[0] = (value[lower + X] + Math.cos(angle) * length) * value[upper + SCALE_X];
    this.span[1] = (value[lower + Y] + Math.sin(angle) * length) * value[upper + SCALE_Y];
  }
}

/** Bones that each turn towards a point, after those above them have. */
class Branch {
  /** @param {Operation} operation Its first input is the skeleton. @param {Float64Array} bones Each after its parent. */
  constructor({ inputs: [{ value: skeleton }], run }, bones) {
    this.skeleton = skeleton;
    this.bones = Int32Array.from(bones);
    /** The place of each one's parent among them. */
    this.parents = this.bones.map((bone) => this.bones.indexOf(skeleton[bone * BONE_SIZE + PARENT]));
    /** Of each one's parent, in rig space. */
    this.matrices = run.program.scratch(6 * bones.length);
  }

  /** Finds the parent's matrix, and puts the bone's tip in `point`. @param {Float64Array} pose @param {number} index */
  findTip(pose, index) {
    const { skeleton, bones, matrices } = this;
    const bone = bones[index];
    const parent = this.parents[index];
    if (parent < 0) {
      findMatrix(above, skeleton, pose, skeleton[bone * BONE_SIZE + PARENT] | 0);
    } else {
      compose(local, 0, pose, bones[parent] * POSE_SIZE);
      multiply(above, 0, matrices, 6 * parent, local, 0);
    }
    for (let at = 0; at < 6; at++) matrices[6 * index + at] = above[at];
    compose(local, 0, pose, bone * POSE_SIZE);
    point[0] = skeleton[bone * BONE_SIZE + LENGTH];
    point[1] = 0;
    move(point, 0, local, 0);
    move(point, 0, above, 0);
  }

  /** It must follow `findTip`. @param {Float64Array} pose @param {number} index @param {Float64Array} points */
  turn(pose, index, points) {
    point[0] = points[2 * index];
    point[1] = points[2 * index + 1];
    if (this.skeleton[this.bones[index] * BONE_SIZE + LENGTH] > 0) aim(pose, this.bones[index] * POSE_SIZE);
  }
}

/** The points that follow the tips of swaying bones. */
export class Follow extends Memory {
  branch = new Branch(this, this.numbers.subarray(4));
  pose = this.run.program.scratch(this.inputs[1].value.length);

  prepare() {
    this.remember(2 * this.branch.bones.length, 4 * this.branch.bones.length);
  }

  start() {
    this.after.fill(0);
    this.#swing(true);
  }

  step() {
    this.#swing(false);
  }

  /** @param {boolean} isStart */
  #swing(isStart) {
    const { branch, pose, after } = this;
    const blown = this.inputs[2].get();
    pose.set(this.inputs[1].get());
    for (let index = 0; index < branch.bones.length; index++) {
      branch.findTip(pose, index);
      for (let axis = 0; axis < 2; axis++) {
        point[axis] += blown[axis];
        if (isStart) after[2 * index + axis] = point[axis];
        else stepSpring(after, 2 * index + axis, point, axis, this.numbers);
      }
      // The children hang from where it is now, and not from where it is about to be.
      if (index + 1 < branch.bones.length) branch.turn(pose, index, isStart ? after : this.before);
    }
  }
}

export class Aim extends Operation {
  branch = new Branch(this, this.numbers);

  prepare() {
    this.sizeLike(this.inputs[1]);
  }

  compute() {
    const { branch, value } = this;
    const points = this.inputs[2].get();
    value.set(this.inputs[1].get());
    for (let index = 0; index < branch.bones.length; index++) {
      branch.findTip(value, index);
      branch.turn(value, index, points);
    }
  }
}
