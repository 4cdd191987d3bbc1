// Operations that compute numbers, and those that choose or mix clips of any kind.
import { RADIANS } from './matrix.js';
import { Operation, SAME_SECONDS, clamp } from './operation.js';
import { Placement } from './painter.js';
import { POSE_SIZE, mixBone } from './poses.js';

const [PLAIN, COLOR] = [0, 1];
const [ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAST, GREATEST] = [0, 1, 2, 3, 4, 5];

export class Constant extends Operation {
  prepare() {
    this.value = this.numbers;
    this.isFixed = true;
  }
}

export class Keys extends Operation {
  curves = Array.from(this.numbers.subarray(2), (index) => this.run.program.curves[index]);
  /** The piece of each curve that was last read. */
  cursors = new Int32Array(this.curves.length);

  prepare() {
    this.value = this.run.program.scratch(this.curves.length);
    this.isTimed = true;
  }

  compute() {
    const { curves, cursors, value } = this;
    const duration = this.numbers[0];
    const loopStart = this.numbers[1];
    const period = duration - loopStart;
    let time = this.run.clock;
    if (loopStart >= 0) time -= Math.max(Math.floor((time + SAME_SECONDS - loopStart) / period), 0) * period;
    time = clamp(time, 0, duration);
    const sided = time + SAME_SECONDS;
    for (let index = 0; index < curves.length; index++) {
      const { times, pieces } = curves[index];
      const last = times.length - 2;
      let piece = cursors[index];
      if (times[piece] > sided || (piece < last && times[piece + 1] <= sided)) {
        piece = 0;
        for (let high = last; piece < high; ) {
          const middle = (piece + high + 1) >> 1;
          if (times[middle] <= sided) piece = middle;
          else high = middle - 1;
        }
        cursors[index] = piece;
      }
      const span = times[piece + 1] - times[piece];
      const at = 4 * piece;
      const share = span > 0 ? clamp((time - times[piece]) / span, 0, 1) : 0;
      const bulge = (1 - share) * pieces[at + 2] + share * pieces[at + 3];
      value[index] = pieces[at] + share * (pieces[at + 1] + (1 - share) * bulge);
    }
  }
}

export class ReadControl extends Operation {
  prepare() {
    this.value = this.run.inputs[this.numbers[0]].value;
  }
}

export class Calculate extends Operation {
  prepare() {
    this.sizeLike(...this.inputs);
    this.isFixed = this.inputs.every((input) => input.isFixed);
    if (this.isFixed) this.compute();
  }

  compute() {
    const { value } = this;
    const kind = this.numbers[0];
    const left = this.inputs[0].get();
    const right = this.inputs[1].get();
    for (let index = 0; index < value.length; index++) {
      const a = left[index < left.length ? index : 0];
      const b = right[index < right.length ? index : 0];
      if (kind === ADD) value[index] = a + b;
      else if (kind === SUBTRACT) value[index] = a - b;
      else if (kind === MULTIPLY) value[index] = a * b;
      else if (kind === DIVIDE) value[index] = a / b;
      else if (kind === LEAST) value[index] = Math.min(a, b);
      else if (kind === GREATEST) value[index] = Math.max(a, b);
      else value[index] = Math.atan2(b, a) / RADIANS;
    }
  }
}

export class Gather extends Operation {
  prepare() {
    this.value = new Float64Array(this.numbers.length);
  }

  compute() {
    const { value, inputs, numbers } = this;
    for (let index = 0; index < value.length; index++) value[index] = inputs[index].get()[numbers[index]];
  }
}

/**
 * Mixes `other` into `value`, by the amount at a place in `amounts`.
 * @param {number} kind
 * @param {Float64Array} value @param {Float64Array} other
 * @param {Float64Array} amounts @param {number} place
 */
export function mixInto(kind, value, other, amounts, place) {
  const amount = amounts[place];
  if (amount === 0) return;
  if (amount === 1) {
    value.set(other);
  } else if (kind === PLAIN) {
    for (let index = 0; index < value.length; index++) value[index] += (other[index] - value[index]) * amount;
  } else if (kind === COLOR) {
    const alpha = value[3] + (other[3] - value[3]) * amount;
    const share = alpha > 0 ? (other[3] * amount) / alpha : amount;
    for (let index = 0; index < 3; index++) value[index] = clamp(value[index] + (other[index] - value[index]) * share, 0, 1);
    value[3] = clamp(alpha, 0, 1);
  } else {
    for (let at = 0; at < value.length; at += POSE_SIZE) mixBone(value, other, at, amounts, place);
  }
}

export class Mix extends Operation {
  faded = new Placement();

  prepare() {
    this.sizeLike(this.inputs[0]);
  }

  compute() {
    const amount = this.inputs[2].get();
    this.value.set(this.inputs[0].get());
    if (amount[0] !== 0) mixInto(this.numbers[0], this.value, this.inputs[1].get(), amount, 0);
  }

  /** @param {Placement} placement */
  draw(placement) {
    const weight = this.inputs[2].get()[0];
    const { faded } = this;
    if (weight === 0) return this.inputs[0].draw(placement);
    faded.copy(placement).tint[3] *= clamp(2 - 2 * weight, 0, 1);
    faded.hasAnchors = false;
    this.inputs[0].draw(faded);
    faded.copy(placement).tint[3] *= clamp(2 * weight, 0, 1);
    this.inputs[1].draw(faded);
  }
}

export class Choose extends Operation {
  prepare() {
    this.value = this.inputs[1].value;
  }

  compute() {
    this.value = this.#chosen().get();
  }

  /** @param {Placement} placement */
  draw(placement) {
    this.#chosen().draw(placement);
  }

  still() {
    return this.#chosen().still();
  }

  #chosen() {
    const { inputs } = this;
    return inputs[1 + (clamp(inputs[0].get()[0] + 1e-9, 0, inputs.length - 2) | 0)];
  }
}

/** Reads a clip on a clock of its own. */
export class Seek extends Operation {
  /** The clock that it was itself read on. */
  outerClock = 0;
  outerStamp = 0;

  prepare() {
    this.value = this.inputs[1].value;
    this.isTimed = this.inputs[0].isTimed;
  }

  compute() {
    this.#enter();
    this.value = this.inputs[1].get();
    this.#leave();
  }

  /** @param {Placement} placement */
  draw(placement) {
    this.#enter();
    this.inputs[1].draw(placement);
    this.#leave();
  }

  #enter() {
    const { run } = this;
    const seconds = this.inputs[0].get()[0];
    const period = this.numbers[0];
    this.outerClock = run.clock;
    this.outerStamp = run.stamp;
    run.clock = period > 0 ? seconds - Math.floor(seconds / period) * period : seconds;
    run.stamp = run.nextStamp();
  }

  #leave() {
    this.run.clock = this.outerClock;
    this.run.stamp = this.outerStamp;
  }
}
