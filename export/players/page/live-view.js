// The page while it shows a live clip, which only runs forwards.
import { find, setText } from './dom.js';
import { Interaction } from './interaction.js';
import { fillPanel } from './panel.js';
import { Session } from './session.js';
/** @import { MeshPlayer } from '../flipwire-mesh.js' */
/** @import { Take } from './session.js' */

export class LiveView {
  #player;
  #session;
  #interaction;
  #refreshPanel;
  #loop = find('#loop', HTMLInputElement);
  #progress = find('#progress', HTMLProgressElement);
  #time = find('#time', HTMLElement);

  /** @param {MeshPlayer<never>} player @param {HTMLImageElement} atlas @param {Take[]} takes */
  constructor(player, atlas, takes) {
    this.#player = player;
    this.#session = new Session(player);
    this.#interaction = new Interaction(player, this.#session, atlas);
    this.#refreshPanel = fillPanel(player, this.#session, this.#interaction, takes);
    find('#restart', HTMLElement).onclick = () => this.#session.restart();
  }

  get isStopped() {
    return this.#session.isPaused || (this.#session.hasEnded && !this.#session.repeats);
  }

  /** @param {string} clip */
  start(clip) {
    this.#session.restart(clip);
  }

  toggle() {
    if (this.#session.hasEnded) this.#session.restart();
    else this.#session.isPaused = !this.#session.isPaused;
  }

  /** @param {number} seconds @param {number} speed */
  advance(seconds, speed) {
    this.#session.repeats = this.#loop.checked;
    this.#session.advance(seconds * speed);
  }

  show() {
    const { time } = this.#player;
    const { take } = this.#session;
    this.#progress.value = take?.duration ? time / take.duration : 0;
    setText(this.#time, take ? `${time.toFixed(2)} / ${take.duration.toFixed(2)} s` : `${time.toFixed(2)} s`);
    this.#refreshPanel();
    this.#interaction.checkHover();
  }
}
