// Moves one clip's operations forward in time.
//
// Time is cut wherever a state's clip ends or a step begins, and each of those is worked out at its own instant. So the
// result is the same however the game divides the time.
import { MarkerListener, Events } from './markers.js';
import { STEPS_A_SECOND } from './memory.js';
import { SAME_SECONDS, clamp } from './operation.js';
import { Placement } from './painter.js';

export class Run {
  /** How long it has played, and how far that is into the last step. */
  now = 0;
  share = 0;
  /** The time of the clip that is being read. */
  clock = 0;
  /** It changes whenever anything may have. */
  version = 0;
  /** It also changes with the clock. */
  stamp = 0;
  /** Each after those that it reads. @type {import('./machine.js').Machine[]} */
  machines = [];
  /** @type {import('./memory.js').Memory[]} */
  memories = [];
  events = new Events();
  hasStarted = false;
  /** The instant to run to, and the next one to stop at on the way. */
  goal = 0;
  #stop = 0;
  #steps = 0;
  #lastStamp = 0;
  #placement = new Placement();

  /**
   * @param {import('./program.js').Program} program
   * @param {import('./program.js').Root} root
   * @param {import('./player.js').Input[]} inputs
   * @param {import('./painter.js').Painter} painter
   */
  constructor(program, root, inputs, painter) {
    this.program = program;
    this.root = root;
    this.inputs = inputs;
    this.painter = painter;
    this.listener = new MarkerListener(this.events, program.names);
    const operations = program.instantiate(this, root);
    this.picture = operations[root.picture];
    /** @type {import('./operation.js').Operation | undefined} */
    this.cues = operations[root.cues];
    this.#placement.matrix[0] = this.#placement.matrix[3] = program.scale;
  }

  /** It wraps round, to stay a small integer. */
  nextStamp() {
    return (this.#lastStamp = (this.#lastStamp + 1) & 0x3fffffff);
  }

  restart() {
    this.now = this.share = this.#steps = this.events.count = this.listener.to = 0;
    this.hasStarted = false;
    this.touch();
  }

  /** Forgets what the operations have computed. */
  touch() {
    this.version = this.stamp = this.nextStamp();
    this.clock = this.now;
  }

  /** Applies the changes that wait, together, and gives each machine that they concern its look. */
  settle() {
    const { inputs, machines, memories } = this;
    const isFirst = !this.hasStarted;
    this.#claim();
    let hasChanged = isFirst;
    for (let index = 0; index < inputs.length; index++) hasChanged = inputs[index].apply(this) || hasChanged;
    if (!hasChanged) return;
    this.hasStarted = true;
    for (let index = 0; index < machines.length; index++) {
      if (isFirst) machines[index].begin();
      else machines[index].notice();
    }
    this.touch();
    for (let index = 0; this.#steps === 0 && index < memories.length; index++) {
      memories[index].start();
      memories[index].before.set(memories[index].after);
    }
    this.#listen(true, isFirst);
  }

  /** Runs on to `goal`. */
  advance() {
    const { machines, goal } = this;
    this.settle();
    for (;;) {
      let nextEnd = Infinity;
      for (let index = 0; index < machines.length; index++) nextEnd = Math.min(nextEnd, machines[index].nextEnd);
      const nextStep = this.memories.length ? this.#steps / STEPS_A_SECOND : Infinity;
      // A step waits until time moves past its start, as a control may still change there.
      const isStepDue = nextStep < goal - SAME_SECONDS;
      const isEndDue = nextEnd <= goal + SAME_SECONDS && !(isStepDue && nextStep < nextEnd - SAME_SECONDS);
      this.#stop = isEndDue ? nextEnd : isStepDue ? nextStep : goal;
      this.#move();
      if (isEndDue) this.#passEnds();
      else if (isStepDue) this.#step();
      else return;
    }
  }

  /** @param {boolean} isDrawing Or else only the anchors are found. */
  draw(isDrawing) {
    const { painter } = this;
    this.#claim();
    painter.isDrawing = isDrawing;
    painter.quadCount = painter.anchorCount = 0;
    this.picture.draw(this.#placement);
  }

  /** Another run may have used the scratch arrays since this one did. */
  #claim() {
    if (this.program.owner !== this) this.touch();
    this.program.owner = this;
  }

  #move() {
    this.now = this.#stop;
    this.share = clamp(1 - (this.#steps / STEPS_A_SECOND - this.now) * STEPS_A_SECOND, 0, 1);
    this.touch();
    if (this.now > this.listener.to) this.#listen(false, false);
  }

  #passEnds() {
    for (let index = 0; index < this.machines.length; index++) this.machines[index].passEnd();
    this.touch();
    this.#listen(true, false);
  }

  #step() {
    const { memories } = this;
    this.#steps++;
    this.share = 0;
    // Every memory now shows its `before`, so it does not matter which of them have stepped yet.
    for (let index = 0; index < memories.length; index++) memories[index].before.set(memories[index].after);
    for (let index = 0; index < memories.length; index++) memories[index].step();
  }

  /** @param {boolean} isInstant @param {boolean} isFirst */
  #listen(isInstant, isFirst) {
    const { listener } = this;
    listener.was = listener.from = listener.to;
    listener.is = listener.to = isInstant ? listener.from : this.now;
    listener.fromShare = clamp(1 - (this.#steps / STEPS_A_SECOND - listener.from) * STEPS_A_SECOND, 0, 1);
    listener.isFirst = isFirst;
    listener.stamp = this.nextStamp();
    if (this.cues) listener.hear(this.cues, isFirst, false);
  }
}
