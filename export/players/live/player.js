// The part of a player that holds its controls, and runs its live clips and its rigs.
import { SAME_SECONDS, clamp } from './operation.js';
import { Painter } from './painter.js';
import { Run } from './run.js';

const MAX_STEP_SECONDS = 3600;

/** One control of one player. */
export class Input {
  firedAt = -Infinity;
  isWaiting = false;
  /** Whether the last changes to be applied touched it. */
  hasChanged = false;

  /** @param {import('../flipwire-mesh.js').Control} control */
  constructor(control) {
    this.control = control;
    /** A trigger's counts its firings. */
    this.value = Float64Array.from([control.value].flat(), Number);
    /** What it will hold once the changes that wait are applied. */
    this.next = this.value.slice();
  }

  /** @param {import('../flipwire-mesh.js').ControlValue} value */
  set(value) {
    const { next } = this;
    const { name, type, min, max } = this.control;
    if (type === 'trigger') throw new Error(`the control ${name} is a trigger, so fire it`);
    if (!this.#suits(value)) throw new Error(`the control ${name} is a ${type}, and cannot be set to ${value}`);
    if (typeof value === 'object') next.set(value);
    else next[0] = type === 'number' ? clamp(Number(value), min, max) : Number(value);
    this.isWaiting = true;
  }

  fire() {
    if (this.control.type !== 'trigger') throw new Error(`the control ${this.control.name} is no trigger, so set it`);
    this.next[0]++;
    this.isWaiting = true;
  }

  /** Returns whether it has changed. @param {Run} run */
  apply(run) {
    const { value, next } = this;
    this.hasChanged = false;
    for (let index = 0; this.isWaiting && index < value.length; index++) {
      this.hasChanged ||= value[index] !== next[index];
      value[index] = next[index];
    }
    if (this.hasChanged) this.firedAt = run.now;
    this.isWaiting = false;
    return this.hasChanged;
  }

  /** @param {import('../flipwire-mesh.js').ControlValue} value */
  #suits(value) {
    const { type } = this.control;
    if (type === 'number') return Number.isFinite(value);
    if (type === 'toggle') return value === true || value === false || value === 1 || value === 0;
    if (typeof value !== 'object' || value?.length !== this.next.length) return false;
    for (let index = 0; index < value.length; index++) if (!Number.isFinite(value[index])) return false;
    return true;
  }
}

export class LivePlayer {
  /** That of the clip that is playing, if it has operations. @type {Run | undefined} */
  #run = undefined;
  /** @type {Map<import('../flipwire-mesh.js').Clip, Run>} */
  #runs = new Map();
  /** The run's version when the painter's anchors were found. */
  #anchorsVersion = -1;
  /** Counts the starts of clips, to notice one that a handler makes. */
  #starts = 0;
  #isTelling = false;

  /** @param {import('./program.js').Program} program @param {import('../flipwire-mesh.js').Surface} surface */
  constructor(program, surface) {
    this.program = program;
    this.painter = new Painter(surface);
    this.inputs = program.controls.map((control) => new Input(control));
    this.byName = new Map(this.inputs.map((input) => [input.control.name, input]));
  }

  get time() {
    return this.#run?.now ?? 0;
  }

  /** @param {string} name */
  input(name) {
    const input = this.byName.get(name);
    if (!input) throw new Error(`the mesh has no control ${name}, only ${[...this.byName.keys()].join(', ') || 'clips'}`);
    return input;
  }

  /** Starts a clip afresh. Returns whether it has operations. @param {import('../flipwire-mesh.js').Clip} clip */
  start(clip) {
    const { program, inputs } = this;
    const root = program.roots.get(clip);
    if (root && !this.#runs.has(clip)) this.#runs.set(clip, new Run(program, root, inputs, this.painter));
    this.#run = this.#runs.get(clip);
    this.#run?.restart();
    this.#anchorsVersion = -1;
    this.#starts++;
    for (let index = 0; index < inputs.length; index++) {
      if (inputs[index].control.type === 'trigger') inputs[index].value[0] = inputs[index].next[0] = 0;
    }
    return root !== undefined;
  }

  /**
   * Plays a live clip on. Returns whether the game's handlers have let it be.
   * @param {{ way: number }} playhead How many seconds to play.
   * @param {import('../flipwire-mesh.js').Listener} listener
   */
  advance(playhead, listener) {
    const seconds = playhead.way;
    const run = /** @type {Run} */ (this.#run);
    const starts = this.#starts;
    if (seconds < 0) throw new Error('a live clip only runs forwards');
    if (seconds > MAX_STEP_SECONDS) throw new Error(`one update is past the limit of ${MAX_STEP_SECONDS} seconds`);
    run.goal = run.now + seconds;
    run.advance();
    if (run.events.count > 0 && !this.#isTelling) this.#tell(run.events, listener);
    return starts === this.#starts;
  }

  /** Finds how long it is until a live clip ends or comes round. @param {{ left: number }} playhead */
  measure(playhead) {
    const { now, root: { intro, period } } = /** @type {Run} */ (this.#run);
    const rounds = period > 0 ? Math.max(Math.floor((now + SAME_SECONDS - intro) / period) + 1, 1) : 0;
    const left = intro + rounds * period - now;
    playhead.left = left > SAME_SECONDS ? left : 0;
    return playhead;
  }

  /** @param {string} node */
  state(node) {
    const machines = this.#run?.machines;
    this.#run?.settle();
    for (let index = 0; machines && index < machines.length; index++) {
      if (machines[index].plan.node === node) return machines[index].stateName;
    }
    const { machines: known } = this.program;
    if (!known.has(node)) throw new Error(`the mesh has no machine ${node}, only ${[...known.keys()].join(', ') || 'clips'}`);
  }

  /** @param {{ time: number }} playhead Of a clip that is not live. */
  pose(playhead) {
    const run = this.#ready(playhead);
    run.draw(true);
    this.#anchorsVersion = run.version;
  }

  /** The points of an anchor, if it shows. @param {string} name @param {{ time: number }} playhead */
  anchor(name, playhead) {
    const run = this.#ready(playhead);
    const { painter } = this;
    const wanted = this.program.anchorNamed(name);
    if (this.#anchorsVersion !== run.version) run.draw(false);
    this.#anchorsVersion = run.version;
    for (let index = 0, repeat = 0; index < painter.anchorCount; index++) {
      if (painter.anchors[index].name === wanted.name && repeat++ === wanted.repeat) return painter.anchors[index].points;
    }
  }

  /** @param {{ time: number }} playhead */
  #ready(playhead) {
    const run = /** @type {Run} */ (this.#run);
    if (run.cues) {
      run.settle();
    } else if (run.now !== playhead.time) {
      run.now = playhead.time;
      run.touch();
    }
    return run;
  }

  /** @param {import('./markers.js').Events} events @param {import('../flipwire-mesh.js').Listener} listener */
  #tell(events, listener) {
    const starts = this.#starts;
    this.#isTelling = true;
    try {
      // A handler that reads the player may add more.
      for (let index = 0; index < events.count && starts === this.#starts; index++) {
        const { name, node } = events.list[index];
        if (node === undefined) listener.onMarker?.(name);
        else listener.onState?.(node, name);
      }
    } finally {
      if (starts === this.#starts) events.count = 0;
      this.#isTelling = false;
    }
  }
}
