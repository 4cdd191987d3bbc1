// Plays a live clip, under the visitor's hands or under a take.
/** @import { Control, ControlValue, MeshPlayer } from '../flipwire-mesh.js' */

/** @typedef {{ at: number, set: Record<string, ControlValue>, fire: string[] }} TakeEvent */
/** @typedef {{ name: string, duration: number, events: TakeEvent[] }} Take Its events are in order of time. */

/** Instants this close are the same. */
const INSTANT_SECONDS = 1e-9;

export class Session {
  isPaused = false;
  /** Whether a take goes round. */
  repeats = true;
  /** The take that has the controls, if any. @type {Take | undefined} */
  take;

  #player;
  #controls;
  /** @type {Map<Control, ControlValue>} */
  #values;
  #nextEvent = 0;
  /** The controls that have had a tap in this frame. @type {Set<Control>} */
  #tapped = new Set();
  /** Taps that wait for a frame of their own. @type {{ control: Control, value: ControlValue }[]} */
  #waiting = [];

  /** @param {MeshPlayer<never>} player */
  constructor(player) {
    this.#player = player;
    this.#controls = new Map(player.controls.map((control) => [control.name, control]));
    this.#values = new Map(player.controls.map((control) => [control, control.value]));
  }

  get hasEnded() {
    return this.take !== undefined && this.#player.time >= this.take.duration - INSTANT_SECONDS;
  }

  /** A trigger's counts its firings. @param {Control} control */
  valueOf(control) {
    return this.#values.get(control) ?? control.value;
  }

  /** Sets a control, or fires a trigger, and takes over from a take. @param {Control} control @param {ControlValue} value */
  change(control, value) {
    this.take = undefined;
    this.#apply(control, value);
  }

  /**
   * As `change`, but it lasts at least a frame, so that a quick click is not lost.
   * @param {Control} control
   * @param {ControlValue} value
   */
  tap(control, value) {
    if (this.#tapped.has(control)) this.#waiting.push({ control, value });
    else this.change(control, value);
    this.#tapped.add(control);
  }

  /** Starts a clip afresh, and its take if it has one. Or else the controls stay as they are. */
  restart(clip = this.#player.clip.name) {
    this.#player.play(clip);
    this.#player.speed = 1;
    this.isPaused = false;
    this.#nextEvent = 0;
    if (!this.take) return;
    this.#resetControls();
    this.#follow(this.take, 0);
  }

  /** Starts afresh, with each control at its starting value. @param {Take} [take] */
  reset(take) {
    this.take = take;
    this.#resetControls();
    this.restart();
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.isPaused) this.#run(seconds);
    this.#tapped.clear();
    for (const { control, value } of this.#waiting.splice(0)) this.tap(control, value);
  }

  /** @param {number} seconds */
  #run(seconds) {
    if (!this.take) return this.#player.update(seconds);
    if (this.hasEnded && this.repeats) this.restart();
    this.#follow(this.take, Math.min(this.#player.time + seconds, this.take.duration));
  }

  /** Plays on to an instant, and stops at each event on the way. @param {Take} take @param {number} goal */
  #follow({ events }, goal) {
    while (this.#nextEvent < events.length && events[this.#nextEvent].at <= goal + INSTANT_SECONDS) {
      const { at, set, fire } = events[this.#nextEvent++];
      // Even an update of no length would part the events of one instant.
      if (at > this.#player.time + INSTANT_SECONDS) this.#player.update(at - this.#player.time);
      for (const [name, value] of Object.entries(set)) this.#apply(this.#controls.get(name), value);
      for (const name of fire) this.#apply(this.#controls.get(name), true);
    }
    this.#player.update(Math.max(goal - this.#player.time, 0));
  }

  /** @param {Control | undefined} control A take may name one that the mesh has no use for. @param {ControlValue} value */
  #apply(control, value) {
    if (!control) return;
    if (control.type === 'trigger') {
      this.#player.fire(control.name);
      this.#values.set(control, Number(this.valueOf(control)) + 1);
    } else {
      this.#player.set(control.name, value);
      this.#values.set(control, typeof value === 'number' ? Math.min(Math.max(value, control.min), control.max) : value);
    }
  }

  #resetControls() {
    this.#waiting = [];
    for (const control of this.#controls.values()) if (control.type !== 'trigger') this.#apply(control, control.value);
  }
}
