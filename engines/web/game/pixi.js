// Starts the manual's PixiJS game, and runs its frames on request.
import { Application, Ticker } from 'pixi.js';

export async function start() {
  const app = (globalThis.app = new Application());
  await app.init({ width: 960, height: 600, preserveDrawingBuffer: true });
  document.body.append(app.canvas);
  await import('/game.js');
  // PixiJS finds what is under the pointer in what it last drew.
  app.render();
  const tickers = [Ticker.system, Ticker.shared, app.ticker];
  let now = 0;
  for (const ticker of tickers) ticker.lastTime = now;
  const runFrame = (milliseconds) => {
    now += milliseconds;
    for (const ticker of tickers) ticker.update(now);
  };
  return { canvas: app.canvas, runFrame };
}
