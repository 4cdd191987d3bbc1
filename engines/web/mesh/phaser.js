// Starts the manual's Phaser scene, and draws it on request.
import * as Phaser from 'phaser';
import { FlipwireMesh, loadMesh } from '/flipwire-phaser.js';
import { Level } from '/game.js';

export async function start() {
  const scene = new Level('level');
  const game = new Phaser.Game({
    type: Phaser.WEBGL, width: 600, height: 420, scene,
    banner: false, audio: { noAudio: true }, render: { preserveDrawingBuffer: true },
  });
  while (!scene.book) await new Promise(requestAnimationFrame);
  game.loop.stop();
  return {
    mesh: scene.book,
    async open(file) {
      loadMesh(scene, file, file);
      await new Promise((resolve) => scene.load.once('complete', resolve).start());
      this.mesh.destroy();
      this.mesh = new FlipwireMesh(scene, 0, 0, file).on('marker', globalThis.playSound);
    },
    replace(slot, isGiven) {
      this.mesh.replace(slot, isGiven && 'spell');
    },
    draw() {
      game.step(0, 0);
      return game.canvas;
    },
  };
}
