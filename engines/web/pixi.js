// Steps the manual's PixiJS sprite by hand.
import { Application, Ticker } from 'pixi.js';

export async function start(scaleX) {
  Ticker.shared.autoStart = false;
  const app = (globalThis.app = new Application());
  await app.init({ width: 64, height: 64, background: '#204060', autoStart: false, preserveDrawingBuffer: true });
  const { hero, muzzle } = await import('/game.js');
  hero.scale.x = scaleX;
  const step = (delta) => {
    hero.update({ deltaTime: delta * Ticker.targetFPMS });
    app.render();
  };
  return { canvas: app.canvas, muzzle, step };
}
