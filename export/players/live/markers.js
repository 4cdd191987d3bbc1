// Finds the markers that a live clip passes, and keeps them until the game is told.
import { Operation, SAME_SECONDS, clamp } from './operation.js';

const MAX_EVENTS = 100000;

/** A marker or, with a `node`, a change of state. */
class Heard {
  seconds = 0;
  name = '';
  /** @type {string | undefined} */
  node = undefined;
}

/** What has happened since the game was last told, in order. */
export class Events {
  /** @type {Heard[]} */
  list = [];
  count = 0;
  /** When the next to be added happens. */
  seconds = 0;

  /** @param {import('./machine.js').Machine} machine */
  addChange(machine) {
    this.seconds = machine.now;
    this.add(machine.stateName, machine.plan.node);
  }

  /** A marker's name counts once at any instant. @param {string} name @param {string | undefined} node */
  add(name, node) {
    const { list, seconds } = this;
    for (let at = this.count - 1; node === undefined && at >= 0 && list[at].seconds >= seconds - SAME_SECONDS; at--) {
      if (list[at].node === undefined && list[at].name === name && list[at].seconds <= seconds + SAME_SECONDS) return;
    }
    if (this.count >= MAX_EVENTS) throw new Error(`one update is past the limit of ${MAX_EVENTS} markers`);
    let place = this.count++;
    const added = (list[place] ??= new Heard());
    for (; place > 0 && list[place - 1].seconds > seconds + SAME_SECONDS; place--) list[place] = list[place - 1];
    list[place] = added;
    added.seconds = seconds;
    added.name = name;
    added.node = node;
  }
}

/** A clip's markers. Its inputs are the machines and playheads whose markers it passes on. */
export class Cues extends Operation {
  /** Where the rounds begin, how long each is, and whether they also go on before 0. */
  roundsStart = this.numbers[0];
  period = this.numbers[1];
  runsBothWays = this.numbers[2] === 1;
  /** Where those of a round start in `numbers`. Those before the rounds start at 4. */
  roundAt = 4 + 2 * this.numbers[3];
}

/** Says where a memory stands in one of several clips. */
export class Playhead extends Operation {
  heardStamp = -1;

  /** @param {MarkerListener} listener */
  listen(listener) {
    const { before, after } = /** @type {import('./memory.js').Memory} */ (this.inputs[0]);
    const place = /** @type {import('./memory.js').Memory} */ (this.inputs[1]).after[0];
    const heavier = clamp(Math.ceil(place - 0.5), 0, this.inputs.length - 3) | 0;
    const start = this.numbers[2 * heavier];
    const pace = this.numbers[2 * heavier + 1];
    listener.was = start + pace * (before[0] + (after[0] - before[0]) * listener.fromShare);
    listener.is = start + pace * (before[0] + (after[0] - before[0]) * this.run.share);
    listener.hear(this.inputs[2 + heavier], listener.isFirst, true);
  }
}

/** Goes down from a clip through the current states and the playheads, and gathers their markers. */
export class MarkerListener {
  /** The stretch of the player's time. If they are equal, it listens for the starts of what has just begun. */
  from = 0;
  to = 0;
  /** How far into the last step `from` is. */
  fromShare = 0;
  isFirst = false;
  stamp = 0;
  /** What the clock of the clip that is being heard reads at each end of the stretch. */
  was = 0;
  is = 0;
  /** The part of that clip to hear, but for its start, and where the markers being gone through count from. */
  low = 0;
  high = 0;
  origin = 0;

  /** @param {Events} events @param {string[]} names */
  constructor(events, names) {
    this.events = events;
    this.names = names;
  }

  /** @param {Operation} operation @param {boolean} hasBegun @param {boolean} mayTurnBack */
  hear(operation, hasBegun, mayTurnBack) {
    const cues = /** @type {Cues} */ (operation);
    const { was, is } = this;
    const isInstant = this.from === this.to;
    // A marker is heard on arriving at it, from either side, and not on leaving.
    const lead = is < was ? -SAME_SECONDS : SAME_SECONDS;
    this.low = isInstant ? is - SAME_SECONDS : Math.min(was, is) + lead;
    this.high = isInstant ? is + SAME_SECONDS : Math.max(was, is) + lead;
    if (hasBegun || !isInstant) this.#hearOwn(cues, mayTurnBack && cues.runsBothWays && !isInstant);
    for (let index = 0; index < cues.inputs.length; index++) {
      const sender = /** @type {Playhead} */ (cues.inputs[index]);
      if (sender.heardStamp === this.stamp) continue;
      sender.heardStamp = this.stamp;
      sender.listen(this);
    }
  }

  /** @param {Cues} cues @param {boolean} isAllRounds */
  #hearOwn(cues, isAllRounds) {
    const { numbers, roundAt, roundsStart, period } = cues;
    this.origin = 0;
    if (!isAllRounds) {
      this.#hearList(numbers, 4, roundAt);
      this.low = Math.max(this.low, roundsStart);
    }
    if (roundAt === numbers.length || this.low >= this.high) return;
    const first = Math.floor((this.low - roundsStart) / period);
    const last = Math.floor((this.high - roundsStart) / period);
    if (last - first > MAX_EVENTS) throw new Error(`one update is past the limit of ${MAX_EVENTS} markers`);
    for (let round = first; round <= last; round++) {
      this.origin = roundsStart + round * period;
      this.#hearList(numbers, roundAt, numbers.length);
    }
  }

  /** @param {Float64Array} numbers @param {number} start @param {number} end */
  #hearList(numbers, start, end) {
    const { from, to, was, is, origin } = this;
    for (let at = start; at < end && numbers[at] <= this.high - origin; at += 2) {
      if (numbers[at] <= this.low - origin) continue;
      // V8 inlines no `clamp` where it seldom runs, and would box its fractions.
      const share = is === was ? 1 : Math.min(Math.max((origin + numbers[at] - was) / (is - was), 0), 1);
      this.events.seconds = from + (to - from) * share;
      this.events.add(this.names[numbers[at + 1]], undefined);
    }
  }
}
