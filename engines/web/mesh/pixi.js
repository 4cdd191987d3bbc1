// Starts the manual's PixiJS game, and draws it on request.
import { Application, Texture, Ticker } from 'pixi.js';
import { FlipwireMesh, loadMesh } from '/flipwire-pixi.js';

export async function start() {
  Ticker.shared.autoStart = false;
  const app = (globalThis.app = new Application());
  await app.init({ width: 600, height: 420, autoStart: false, preserveDrawingBuffer: true });
  return {
    mesh: (await import('/game.js')).book,
    async open(file) {
      this.mesh.destroy();
      this.mesh = app.stage.addChild(new FlipwireMesh(await loadMesh(file)));
      this.mesh.player.onMarker = globalThis.playSound;
    },
    replace(slot, isGiven) {
      this.mesh.replace(slot, isGiven && Texture.from('spell.png'));
    },
    draw() {
      app.render();
      return app.canvas;
    },
  };
}
