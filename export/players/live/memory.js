// Operations that remember: they step 120 times a second, and show a straight line from one step to the next.
import { Operation, clamp } from './operation.js';

export const STEPS_A_SECOND = 120;

/** Its value is the first of the numbers that it remembers. */
export class Memory extends Operation {
  /** At each end of the last step. */
  before = new Float64Array(0);
  after = new Float64Array(0);

  /** @param {number} shown @param {number} size */
  remember(shown, size) {
    this.value = new Float64Array(shown);
    this.before = new Float64Array(size);
    this.after = new Float64Array(size);
    this.isTimed = false;
    this.run.memories.push(this);
  }

  /** Sets `after` as it is at time 0. */
  start() {
    this.after.fill(0);
  }

  /** Moves `after` on. */
  step() {}

  compute() {
    const { value, before, after } = this;
    const { share } = this.run;
    for (let index = 0; index < value.length; index++) value[index] = before[index] + (after[index] - before[index]) * share;
  }
}

/**
 * Steps one place towards its target. The speeds lie in the second half of `memory`.
 * @param {Float64Array} memory @param {number} place
 * @param {Float64Array} targets @param {number} target
 * @param {Float64Array} spring Four numbers.
 */
export function stepSpring(memory, place, targets, target, spring) {
  const speedAt = place + (memory.length >> 1);
  const distance = memory[place] - targets[target];
  const speed = memory[speedAt];
  const nextSpeed = spring[2] * distance + spring[3] * speed;
  memory[place] = targets[target] + spring[0] * distance + spring[1] * speed;
  // Subnormal numbers are slow.
  memory[speedAt] = Math.abs(nextSpeed) < 1e-30 ? 0 : nextSpeed;
  if (Math.abs(memory[place]) < 1e-30) memory[place] = 0;
}

export class Spring extends Memory {
  prepare() {
    const { length } = this.inputs[0].value;
    this.remember(length, 2 * length);
  }

  start() {
    this.after.fill(0).set(this.inputs[0].get());
  }

  step() {
    const targets = this.inputs[0].get();
    for (let index = 0; index < targets.length; index++) stepSpring(this.after, index, targets, index, this.numbers);
  }
}

export class Integrate extends Memory {
  prepare() {
    this.remember(1, 1);
  }

  step() {
    this.after[0] = clamp(this.after[0] + this.inputs[0].get()[0] * (1 / STEPS_A_SECOND), this.numbers[0], this.numbers[1]);
  }
}

const SUBSTEPS = 8;
const SUBSTEP_SECONDS = 1 / STEPS_A_SECOND / SUBSTEPS;
const BEND_DAMPING = 0.05;
const MOST_REACH = 1.005;

/** It remembers each joint's place, and then each one's speed. */
export class Chain extends Memory {
  links = this.numbers[0];
  linkLength = this.numbers[1];
  give = this.numbers[2];
  keptSpeed = this.numbers[3];
  floor = this.numbers[4];
  /** Where a substep takes the joints. */
  places = new Float64Array(2 * this.links + 2);

  prepare() {
    this.remember(this.places.length, 2 * this.places.length);
  }

  start() {
    const { after, links } = this;
    const start = this.inputs[0].get();
    const end = this.inputs[1].get();
    const x = end[0] - start[0];
    const y = end[1] - start[1];
    const distance = Math.sqrt(x * x + y * y);
    const isPinned = this.inputs[3].get()[0] >= 0.5;
    const hangs = !isPinned && distance <= 1e-12;
    const share = isPinned ? 1 / links : this.linkLength / distance;
    after.fill(0);
    for (let joint = 0; joint <= links; joint++) {
      after[2 * joint] = start[0] + (hangs ? 0 : x * share) * joint;
      after[2 * joint + 1] = start[1] + (hangs ? this.linkLength : y * share) * joint;
    }
  }

  step() {
    const { after, before, places, inputs } = this;
    const size = places.length;
    const start = inputs[0].get();
    const end = inputs[1].get();
    const push = inputs[2].get();
    const isPinned = inputs[3].get()[0] >= 0.5;
    for (let substep = 1; substep <= SUBSTEPS; substep++) {
      for (let at = 0; at < size; at++) {
        places[at] = after[at] + (after[size + at] + push[at & 1] * SUBSTEP_SECONDS) * (this.keptSpeed * SUBSTEP_SECONDS);
      }
      for (let axis = 0, tip = size - 2; axis < 2; axis++, tip++) {
        places[axis] = before[axis] + (start[axis] - before[axis]) * (substep / SUBSTEPS);
        if (isPinned) places[tip] = before[tip] + (end[axis] - before[tip]) * (substep / SUBSTEPS);
      }
      this.#pull(isPinned);
      this.#land(isPinned ? size - 2 : size);
      for (let at = 0; at < size; at++) {
        after[size + at] = (places[at] - after[at]) / SUBSTEP_SECONDS;
        after[at] = places[at];
      }
      if (this.give === 0 && !isPinned) this.#keepInReach();
      this.#dampBends();
    }
  }

  /** @param {boolean} isPinned */
  #pull(isPinned) {
    const { places, after, linkLength } = this;
    for (let link = 0, at = 0; link < this.links; link++, at += 2) {
      const near = link > 0 ? 1 : 0;
      const far = !isPinned || link + 1 < this.links ? 1 : 0;
      const x = places[at + 2] - places[at];
      const y = places[at + 3] - places[at + 1];
      const distance = Math.sqrt(x * x + y * y);
      const wasX = after[at + 2] - after[at];
      const wasY = after[at + 3] - after[at + 1];
      const shortest = isPinned ? 0 : Math.min(Math.sqrt(wasX * wasX + wasY * wasY), linkLength);
      if (distance === 0 || near + far === 0) continue;
      const pull = (distance - clamp(distance, shortest, linkLength)) / (distance * (near + far + this.give));
      places[at] += x * pull * near;
      places[at + 1] += y * pull * near;
      places[at + 2] -= x * pull * far;
      places[at + 3] -= y * pull * far;
    }
  }

  /** Friction holds a joint back by as much as the floor has to lift it. @param {number} end Past the last free joint. */
  #land(end) {
    const { places } = this;
    for (let at = 2; at < end; at += 2) {
      const depth = places[at + 1] - this.floor;
      if (depth <= 0) continue;
      places[at] -= clamp(places[at] - this.after[at], -depth, depth);
      places[at + 1] = this.floor;
    }
  }

  #keepInReach() {
    const { after } = this;
    for (let joint = 1; joint <= this.links; joint++) {
      const x = after[2 * joint] - after[0];
      const y = after[2 * joint + 1] - after[1];
      const reach = MOST_REACH * this.linkLength * joint;
      if (x * x + y * y <= reach * reach) continue;
      const share = reach / Math.sqrt(x * x + y * y);
      after[2 * joint] = after[0] + x * share;
      after[2 * joint + 1] = after[1] + y * share;
    }
  }

  #dampBends() {
    const { after } = this;
    for (let at = this.places.length + 2; at < after.length - 2; at++) {
      const lost = BEND_DAMPING * (after[at - 2] - 2 * after[at] + after[at + 2]);
      after[at - 2] -= lost;
      after[at] += 2 * lost;
      after[at + 2] -= lost;
    }
  }
}
