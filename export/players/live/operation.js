// What every operation has. `docs/mesh-format.md` says what each one does.

/** Instants this close are the same. */
export const SAME_SECONDS = 1e-9;

/** One step of a program, as one player runs it. A subclass computes numbers, or draws. */
export class Operation {
  /** The numbers that it last computed. @type {Float64Array} */
  value = new Float64Array(0);
  /** When that was. */
  stamp = -1;
  /** Whether they never change. */
  isFixed = false;

  /** @param {import('./run.js').Run} run @param {Operation[]} inputs @param {Float64Array} numbers */
  constructor(run, inputs, numbers) {
    this.run = run;
    this.inputs = inputs;
    this.numbers = numbers;
    /** Whether it reads the clock of the clip that it lies in. */
    this.isTimed = inputs.some((input) => input.isTimed);
  }

  /** Runs once, after the constructor. */
  prepare() {}

  /** Its numbers now. */
  get() {
    if (this.isFixed) return this.value;
    const stamp = this.isTimed ? this.run.stamp : this.run.version;
    if (this.stamp !== stamp) {
      this.stamp = stamp;
      this.compute();
    }
    return this.value;
  }

  compute() {}

  /** @type {(placement: import('./painter.js').Placement) => void} */
  draw() {}

  /** Makes `value` as long as the longest of these operations' values. @param {Operation[]} models */
  sizeLike(...models) {
    this.value = this.run.program.scratch(Math.max(0, ...models.map(({ value }) => value.length)));
  }

  /** The baked part that it now shows, if that is one quad which never changes. @returns {object | undefined} */
  still() {
    return undefined;
  }
}

/** @param {number} number @param {number} least @param {number} most */
export const clamp = (number, least, most) => (number < least ? least : number > most ? most : number);
