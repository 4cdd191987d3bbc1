// State machines. One looks at its transitions only when something happens, so no frame rate can matter.
import { Operation, SAME_SECONDS, clamp } from './operation.js';
import { Placement } from './painter.js';
import { mixInto } from './values.js';

/** The current state, and eight that fade under it. */
const MAX_LAYERS = 9;
const MAX_ENDS_A_SECOND = 1000;
const [FIRED, BELOW, AT_MOST, ABOVE, AT_LEAST, EQUAL] = [0, 1, 2, 3, 4, 5];

/** @typedef {{ control: number, test: number, number: number }} Term */
/** @typedef {{ from: number, to: number, atEnd: boolean, restart: boolean, fade: number, terms: Term[] }} Rule */
/** @typedef {{ name: string, intro: number, period: number, speed: number }} State With no period, it ends at `intro`. */

/** @param {Float64Array} numbers @param {string[]} names */
export function readMachine(numbers, names) {
  let at = 0;
  const next = () => numbers[at++];
  /** @type {<T>(item: () => T) => T[]} */
  const list = (item) => Array.from({ length: next() }, item);
  const term = () => ({ control: next(), test: next(), number: next() });
  return {
    node: names[next()],
    start: next(),
    /** @type {State[]} */
    states: list(() => ({ name: names[next()], intro: next(), period: next(), speed: next() })),
    /** @type {Rule[]} */
    rules: list(() => ({ from: next(), to: next(), atEnd: next() === 1, restart: next() === 1, fade: next(), terms: list(term) })),
  };
}

/** A state that shows. At the instant `since`, its clock read `reading`. */
class Layer {
  state = 0;
  since = 0;
  reading = 0;
  rate = 1;
  enteredAt = 0;
  /** The rule whose fade brings it in, or -1. */
  rule = -1;
  /** What `read` last found. A fraction that is passed or returned is boxed. */
  clock = 0;

  /** @param {{ now: number }} instant */
  read({ now }) {
    this.clock = this.reading + this.rate * Math.max(now - this.since, 0);
    return this;
  }
}

/** Its value is the current state's index. */
export class Machine extends Operation {
  plan = readMachine(this.numbers, this.run.program.names);
  /** Oldest first. The last of those in use is the current state. */
  layers = Array.from({ length: MAX_LAYERS }, () => new Layer());
  layerCount = 1;
  /** The first layer that shows, and from there on the clock and the weight of each. */
  deepest = 0;
  clocks = new Float64Array(MAX_LAYERS);
  weights = new Float64Array(MAX_LAYERS);
  /** For each control, how many of its firings have been used. */
  spent = new Float64Array(this.run.inputs.length);
  /** For each state, whether this look has entered it. */
  entered = new Uint8Array(this.plan.states.length);
  hasEntered = false;
  /** The instant of the look. */
  now = 0;
  /** How far the current clock may then be off a boundary, and still be on it. */
  tolerance = 0;
  /** When the current clip next ends or comes round, if anything could come of that. */
  nextEnd = Infinity;
  endsSecond = 0;
  endCount = 0;
  heardStamp = -1;
  /** The controls that it names. */
  watched = [...this.plan.rules.flatMap(({ terms }) => terms.map(({ control }) => control)), ...this.plan.states.map(({ speed }) => speed)]
    .filter((control) => control >= 0)
    .map((control) => this.run.inputs[control]);

  prepare() {
    this.value = new Float64Array(1);
    this.isTimed = false;
    this.run.machines.push(this);
  }

  get current() {
    return this.layers[this.layerCount - 1];
  }

  get stateName() {
    return this.plan.states[this.current.state].name;
  }

  /** Goes to its start, and looks. */
  begin() {
    this.layerCount = 1;
    this.now = this.endCount = 0;
    this.spent.fill(0);
    this.#enter(this.plan.start, -1);
    this.#look(true);
  }

  /** Looks, if a control that it names has just changed. */
  notice() {
    let hasChanged = false;
    for (let index = 0; index < this.watched.length; index++) hasChanged ||= this.watched[index].hasChanged;
    this.now = this.run.now;
    this.hasEntered = false;
    if (hasChanged) this.#look(false);
  }

  /** Looks, if its clip has just ended. */
  passEnd() {
    this.hasEntered = false;
    if (this.nextEnd > this.run.now + SAME_SECONDS) return;
    this.now = this.nextEnd;
    this.endCount = Math.floor(this.now) === this.endsSecond ? this.endCount + 1 : 1;
    this.endsSecond = Math.floor(this.now);
    if (this.endCount > MAX_ENDS_A_SECOND) {
      throw new Error(`the machine ${this.plan.node} is past the limit of ${MAX_ENDS_A_SECOND} changes of state in a second`);
    }
    this.#look(false);
  }

  compute() {
    const { run, layers, layerCount } = this;
    const { now, clock, stamp } = run;
    this.value[0] = this.current.state;
    for (this.deepest = layerCount - 1; ; this.deepest--) {
      const layer = layers[this.deepest];
      const elapsed = Math.max(now - layer.enteredAt, 0);
      this.clocks[this.deepest] = layer.read(run).clock;
      if (this.deepest === 0 || layer.rule < 0 || elapsed >= this.plan.rules[layer.rule].fade - SAME_SECONDS) break;
      run.clock = elapsed / this.plan.rules[layer.rule].fade;
      run.stamp = run.nextStamp();
      this.weights[this.deepest] = this.inputs[this.plan.states.length + layer.rule].get()[0];
    }
    run.clock = clock;
    run.stamp = stamp;
  }

  /** Tells of the markers that the current state passes. @param {import('./markers.js').MarkerListener} listener */
  listen(listener) {
    const { state, since, reading, rate } = this.current;
    listener.was = reading + rate * Math.max(listener.from - since, 0);
    listener.is = reading + rate * Math.max(listener.to - since, 0);
    listener.hear(this.inputs[state], this.hasEntered, false);
  }

  /** Takes transitions until none holds. @param {boolean} isFirst */
  #look(isFirst) {
    const { entered, now, run } = this;
    const { rules, states } = this.plan;
    let { state } = this.current;
    let isAtEnd = this.#isAtEnd();
    let taken = -1;
    entered.fill(0);
    if (isFirst) entered[state] = 1;
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index];
      if ((rule.atEnd && !isAtEnd) || entered[rule.to] || !this.#isOpen(rule, state)) continue;
      for (let term = 0; term < rule.terms.length; term++) {
        const { control } = rule.terms[term];
        this.spent[control] = run.inputs[control].value[0];
      }
      state = rule.to;
      entered[state] = 1;
      isAtEnd = states[state].period === 0 && states[state].intro <= SAME_SECONDS;
      taken = index;
      index = -1;
    }
    if (taken >= 0) this.#fadeTo(state, rules[taken].fade > 0 && now > SAME_SECONDS ? taken : -1);
    this.#followSpeeds();
    this.#findNextEnd();
    this.hasEntered = isFirst || taken >= 0;
    if (this.hasEntered) run.events.addChange(this);
  }

  /** Whether a rule could be taken from a state, were its clip at its end. @param {Rule} rule @param {number} state */
  #isOpen(rule, state) {
    if ((rule.from >= 0 && rule.from !== state) || (rule.to === state && !rule.restart)) return false;
    for (let index = 0; index < rule.terms.length; index++) if (!this.#holds(rule.terms[index])) return false;
    return true;
  }

  /** @param {Term} term */
  #holds({ control, test, number }) {
    const input = this.run.inputs[control];
    const value = input.value[0];
    if (test === FIRED) return value > this.spent[control] && this.now <= input.firedAt + number + SAME_SECONDS;
    if (test === BELOW) return value < number;
    if (test === AT_MOST) return value <= number;
    if (test === ABOVE) return value > number;
    if (test === AT_LEAST) return value >= number;
    return (value === number) === (test === EQUAL);
  }

  /** @param {number} state @param {number} rule */
  #fadeTo(state, rule) {
    const { layers } = this;
    if (rule < 0) {
      this.layerCount = 1;
    } else if (this.layerCount < MAX_LAYERS) {
      this.layerCount++;
    } else {
      const oldest = layers[0];
      layers.copyWithin(0, 1)[MAX_LAYERS - 1] = oldest;
    }
    this.#enter(state, rule);
  }

  /** @param {number} state @param {number} rule */
  #enter(state, rule) {
    const { current } = this;
    current.state = state;
    current.rule = rule;
    current.since = current.enteredAt = this.now;
    current.reading = 0;
    current.rate = 1;
  }

  #followSpeeds() {
    for (let index = 0; index < this.layerCount; index++) {
      const layer = this.layers[index];
      const { speed } = this.plan.states[layer.state];
      const rate = speed < 0 ? 1 : Math.max(this.run.inputs[speed].value[0], 0);
      if (rate === layer.rate) continue;
      layer.reading = layer.read(this).clock;
      layer.since = this.now;
      layer.rate = rate;
    }
  }

  /** Reads the current clock, and finds its `tolerance`. */
  #readCurrent() {
    this.tolerance = (SAME_SECONDS + 4 * Number.EPSILON * this.now) * Math.max(this.current.rate, 1);
    return this.current.read(this);
  }

  #isAtEnd() {
    const { intro, period } = this.plan.states[this.current.state];
    const past = this.#readCurrent().clock - intro;
    if (period === 0) return past >= -this.tolerance;
    return Math.abs(past - Math.max(Math.round(past / period), 1) * period) <= this.tolerance;
  }

  #findNextEnd() {
    const { current } = this;
    const { rules, states } = this.plan;
    const { intro, period } = states[current.state];
    const clock = this.#readCurrent().clock + this.tolerance;
    const end = period === 0 ? intro : intro + Math.max(Math.floor((clock - intro) / period) + 1, 1) * period;
    let couldLeave = false;
    for (let index = 0; index < rules.length; index++) couldLeave ||= this.#isOpen(rules[index], current.state);
    const willEnd = couldLeave && end > clock && current.rate > 0;
    this.nextEnd = willEnd ? current.since + (end - current.reading) / current.rate : Infinity;
  }
}

/** What a machine shows: its current state's clip, over those that still fade. */
export class Show extends Operation {
  machine = /** @type {Machine} */ (this.inputs[0]);
  faded = new Placement();

  prepare() {
    this.sizeLike(this.inputs[1]);
    this.isTimed = false;
  }

  compute() {
    const { run, machine, value } = this;
    const { clock, stamp } = run;
    machine.get();
    value.set(this.#clipOf(machine.deepest).get());
    for (let layer = machine.deepest + 1; layer < machine.layerCount; layer++) {
      mixInto(this.numbers[0], value, this.#clipOf(layer).get(), machine.weights, layer);
    }
    run.clock = clock;
    run.stamp = stamp;
  }

  /** @param {Placement} placement */
  draw(placement) {
    const { run, machine, faded } = this;
    const { clock, stamp } = run;
    const { weights, layerCount } = machine;
    machine.get();
    for (let layer = machine.deepest; layer < layerCount; layer++) {
      const { tint } = faded.copy(placement);
      if (layer > machine.deepest) tint[3] *= clamp(2 * weights[layer], 0, 1);
      for (let later = layer + 1; later < layerCount; later++) tint[3] *= clamp(2 - 2 * weights[later], 0, 1);
      faded.hasAnchors &&= layer === layerCount - 1;
      this.#clipOf(layer).draw(faded);
    }
    run.clock = clock;
    run.stamp = stamp;
  }

  /** It also sets the clock to the layer's. @param {number} layer */
  #clipOf(layer) {
    const { run, machine } = this;
    run.clock = machine.clocks[layer];
    run.stamp = run.nextStamp();
    return this.inputs[1 + machine.layers[layer].state];
  }
}
