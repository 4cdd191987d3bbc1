// The page while it shows a clip that is not live, and so can be scrubbed.
import { find, setText } from './dom.js';
/** @import { MeshPlayer } from '../flipwire-mesh.js' */

export class FixedView {
  #player;
  #scrub = find('#scrub', HTMLInputElement);
  #loop = find('#loop', HTMLInputElement);
  #ticks = find('#markers', HTMLElement);
  #time = find('#time', HTMLElement);

  /** @param {MeshPlayer<never>} player */
  constructor(player) {
    this.#player = player;
    this.#scrub.oninput = () => (player.progress = this.#scrub.valueAsNumber);
    find('canvas', HTMLElement).onclick = () => void (player.clip.isLive || this.toggle());
    document.addEventListener('keydown', (event) => this.#step(event));
  }

  get isStopped() {
    return this.#player.paused || this.#player.finished;
  }

  /** @param {string} clip */
  start(clip) {
    this.#player.play(clip);
    const { markers, duration } = this.#player.clip;
    this.#ticks.replaceChildren(...markers.map(({ seconds, name }) => new Option(name, `${seconds / duration}`)));
  }

  toggle() {
    const player = this.#player;
    if (player.finished) this.start(player.clip.name);
    else player.paused = !player.paused;
  }

  /** @param {number} seconds @param {number} speed */
  advance(seconds, speed) {
    this.#player.speed = speed;
    this.#player.loop = this.#loop.checked;
    this.#player.update(seconds);
  }

  show() {
    const { progress, time, clip } = this.#player;
    this.#scrub.valueAsNumber = progress;
    setText(this.#time, `${time.toFixed(2)} / ${clip.duration.toFixed(2)} s`);
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const player = this.#player;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || player.clip.isLive || (event.target !== document.body && event.target !== this.#scrub)) return;
    player.progress += step / 60 / player.clip.duration;
    event.preventDefault();
  }
}
