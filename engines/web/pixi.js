// Steps the manual's PixiJS sprite by hand, with a second sheet loaded.
import { Application, Ticker } from 'pixi.js';

export async function start(scaleX) {
  Ticker.shared.autoStart = false;
  // By default it cuts a step short at 100 ms.
  Ticker.shared.minFPS = 1;
  const app = (globalThis.app = new Application());
  await app.init({ width: 64, height: 64, background: '#204060', autoStart: false, preserveDrawingBuffer: true });
  const { hero, loadSheet, muzzle } = await import('/game.js');
  await loadSheet('other.json');
  hero.scale.x = scaleX;
  let time = (Ticker.shared.lastTime = 0);
  const step = (delta) => {
    Ticker.shared.update((time += delta));
    app.render();
  };
  return { canvas: app.canvas, muzzle, step };
}
