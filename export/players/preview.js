// The script of a preview page. An export joins the modules in `page` onto it, and `LiveView`'s only if it needs them.
import { MeshData, MeshPlayer } from './flipwire-mesh.js';
import { find, setText } from './page/dom.js';
import { FixedView } from './page/fixed-view.js';
import { LiveView } from './page/live-view.js';
import { fit, renderer } from './page/renderer.js';

/** A page that was in the background goes on from where it was. */
const MAX_FRAME_MILLISECONDS = 250;

/** @param {string} selector Of an element that holds base64. */
function bytesIn(selector) {
  return Uint8Array.from(atob(find(selector, HTMLElement).textContent), (letter) => letter.charCodeAt(0));
}

/** @param {unknown} error */
function showFailure(error) {
  find('main', HTMLElement).textContent = `This cannot be played: ${error instanceof Error ? error.message : error}.`;
}

class Preview {
  #player;
  #draw;
  #fixedView;
  #liveView;
  /** The one that suits the clip. @type {FixedView | LiveView} */
  #view;
  #lastFrameAt = 0;
  #canvas = find('canvas', HTMLCanvasElement);
  #stage = find('main', HTMLElement);
  #speed = find('#speed', HTMLSelectElement);
  #play = find('#play', HTMLElement);

  /** @param {MeshData} data @param {HTMLImageElement} atlas */
  constructor(data, atlas) {
    /** @type {MeshPlayer<never>} */
    const player = new MeshPlayer(data);
    this.#player = player;
    this.#draw = renderer(this.#canvas, atlas, player);
    this.#view = this.#fixedView = new FixedView(player);
    if (data.clips.some(({ isLive }) => isLive)) {
      this.#liveView = new LiveView(player, atlas, JSON.parse(new TextDecoder().decode(bytesIn('#take-data'))));
    }
    this.#listen();
    this.#start(player.clip.name);
  }

  /** @param {number} now */
  frame(now) {
    const milliseconds = this.#lastFrameAt && Math.min(now - this.#lastFrameAt, MAX_FRAME_MILLISECONDS);
    this.#lastFrameAt = now;
    this.#view.advance(milliseconds / 1000, Number(this.#speed.value));
    fit(this.#canvas, this.#stage, this.#player);
    this.#draw();
    this.#view.show();
    setText(this.#play, this.#view.isStopped ? 'Play' : 'Pause');
  }

  #listen() {
    const { clips } = this.#player.data;
    const list = find('#clip', HTMLSelectElement);
    list.append(...clips.map(({ name }) => new Option(name, name)));
    list.hidden = clips.length < 2;
    list.onchange = () => this.#start(list.value);
    this.#play.onclick = () => this.#view.toggle();
    document.addEventListener('keydown', (event) => {
      const isFree = event.target === document.body || event.target === find('#scrub', HTMLElement);
      if (event.key !== ' ' || !isFree || event.defaultPrevented) return;
      this.#view.toggle();
      event.preventDefault();
    });
    const marker = find('#marker', HTMLElement);
    this.#player.onMarker = (name) => {
      marker.textContent = `◆ ${name}`;
      marker.animate({ opacity: [1, 1, 0] }, 1200);
    };
  }

  /** @param {string} clip */
  #start(clip) {
    const { isLive } = this.#player.data.clip(clip);
    const backwards = find('#backwards', HTMLOptionElement);
    if (isLive && backwards.selected) this.#speed.value = '1';
    backwards.hidden = backwards.disabled = isLive;
    document.body.classList.toggle('live', isLive);
    this.#view = isLive && this.#liveView ? this.#liveView : this.#fixedView;
    this.#view.start(clip);
  }
}

async function show() {
  const atlas = find('#atlas', HTMLImageElement);
  const [data] = await Promise.all([MeshData.parse(bytesIn('#data').buffer), atlas.decode()]);
  const preview = new Preview(data, atlas);
  for (;;) preview.frame(await new Promise(requestAnimationFrame));
}

show().catch(showFailure);
