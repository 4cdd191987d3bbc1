// Lets the pointer and the keys drive the controls that have a `preview`, as the editor does.
import { bindingOf, keyNamed, valueWhile } from './binding.js';
import { find } from './dom.js';
import { HitTest } from './hit-test.js';
/** @import { Control, MeshPlayer } from '../flipwire-mesh.js' */
/** @import { Session } from './session.js' */

/** A control is driven only when its input changes, so that its widget works too. */
export class Interaction {
  #player;
  #session;
  #hitTest;
  #bound;
  #canvas = find('canvas', HTMLCanvasElement);
  /** Where the pointer is in the window, while it is over the stage. @type {PointerEvent | undefined} */
  #pointer;
  #holds = { hover: false, press: false };
  /** Each key that is held, by what holds it. Its name may change meanwhile, as with Shift. @type {Map<string, string>} */
  #heldKeys = new Map();

  /** @param {MeshPlayer<never>} player @param {Session} session @param {HTMLImageElement} atlas */
  constructor(player, session, atlas) {
    this.#player = player;
    this.#session = session;
    this.#hitTest = new HitTest(player, atlas);
    this.#bound = player.controls.flatMap((control) => {
      const binding = bindingOf(control);
      return binding ? [{ control, ...binding }] : [];
    });
    this.#listenToPointer(find('main', HTMLElement));
    addEventListener('keydown', (event) => this.#onKeyDown(event), { capture: true });
    addEventListener('keyup', (event) => this.releaseKey(event.code) && event.preventDefault(), { capture: true });
    addEventListener('blur', () => this.letGo());
  }

  /** @param {string} key */
  isHeld(key) {
    return [...this.#heldKeys.values()].includes(key);
  }

  /** It takes over from a take. @param {string} holder @param {string} key */
  holdKey(holder, key) {
    const wasHeld = this.isHeld(key);
    this.#heldKeys.set(holder, key);
    if (wasHeld) return;
    this.#session.take = undefined;
    this.#driveByKey(key);
  }

  /** Returns whether it held one. @param {string} holder */
  releaseKey(holder) {
    const key = this.#heldKeys.get(holder);
    if (key === undefined) return false;
    this.#heldKeys.delete(holder);
    if (!this.isHeld(key)) this.#driveByKey(key);
    return true;
  }

  letGo() {
    for (const holder of this.#heldKeys.keys()) this.releaseKey(holder);
    this.#pointer = undefined;
    this.#hold('hover', false);
    this.#hold('press', false);
  }

  /** Call it after each pose too, as the picture may move under a pointer that rests. */
  checkHover() {
    const point = this.#isBound('hover') ? this.#point() : undefined;
    this.#hold('hover', !this.#session.take && point !== undefined && this.#hitTest.isDrawnAt(point.x, point.y));
  }

  /** @param {HTMLElement} stage */
  #listenToPointer(stage) {
    // A finger on the picture would otherwise scroll the page.
    if (this.#bound.some(({ kind }) => kind !== 'keys')) stage.classList.add('touchable');
    stage.onpointermove = (event) => this.#move(event);
    stage.onpointerdown = (event) => {
      if (!this.#player.clip.isLive || event.button !== 0) return;
      if (this.#bound.some(({ kind }) => kind !== 'keys')) this.#session.take = undefined;
      stage.setPointerCapture(event.pointerId);
      this.#move(event);
      const point = this.#point();
      this.#hold('press', point !== undefined && this.#hitTest.isDrawnAt(point.x, point.y));
    };
    stage.onpointerup = stage.onpointercancel = () => this.#hold('press', false);
    stage.onpointerleave = () => (this.#pointer = undefined);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#player.clip.isLive) return;
    this.#pointer = event;
    const point = this.#point();
    if (!point || this.#session.take) return;
    const { scale } = this.#player.data.program;
    const zoom = (scale * this.#canvas.clientWidth) / this.#player.clip.area.width;
    const steps = this.#player.data.pixelArt || zoom < 2.5 ? 1 : 10;
    const place = [point.x, point.y].map((pixels) => Math.round((pixels / scale) * steps) / steps);
    for (const { control, kind } of this.#bound) {
      if (kind === 'pointer') this.#session.change(control, control.type === 'vec2' ? place : place[0]);
    }
    this.checkHover();
  }

  /** The pointer, in pixels from the pivot. */
  #point() {
    if (!this.#pointer) return undefined;
    const box = this.#canvas.getBoundingClientRect();
    const { area } = this.#player.clip;
    return {
      x: area.x + ((this.#pointer.clientX - box.x) / box.width) * area.width,
      y: area.y + ((this.#pointer.clientY - box.y) / box.height) * area.height,
    };
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const key = keyNamed(event.key) ?? keyNamed(event.code);
    if (!this.#player.clip.isLive || key === undefined || !this.#bound.some(({ keys }) => keys.includes(key))) return;
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'number';
    const isShortcut = (event.ctrlKey || event.metaKey) && event.key !== 'Control' && event.key !== 'Meta';
    if (isTyping || isShortcut) return;
    event.preventDefault();
    if (!event.repeat) this.holdKey(event.code, key);
  }

  /** @param {'hover' | 'press'} kind */
  #isBound(kind) {
    return this.#bound.some((binding) => binding.kind === kind);
  }

  /** @param {'hover' | 'press'} kind @param {boolean} isOn */
  #hold(kind, isOn) {
    if (this.#holds[kind] === isOn) return;
    this.#holds[kind] = isOn;
    for (const binding of this.#bound) if (binding.kind === kind) this.#drive(binding.control, [isOn]);
  }

  /** @param {string} key */
  #driveByKey(key) {
    for (const { control, keys } of this.#bound) {
      if (keys.includes(key)) this.#drive(control, keys.map((own) => this.isHeld(own)));
    }
  }

  /** A take must not be broken off by a key that is let go. @param {Control} control @param {boolean[]} held */
  #drive(control, held) {
    if (this.#session.take || (control.type === 'trigger' && !held[0])) return;
    this.#session.tap(control, valueWhile(control, held));
  }
}
