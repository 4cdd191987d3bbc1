// A crowd of tiny rangers in Phaser, drawn on request.
import * as Phaser from 'phaser';
import { FlipwireMesh, loadMesh } from '/flipwire-phaser.js';

export async function open(count) {
  let meshes;
  const scene = {
    preload() {
      loadMesh(this, 'ranger', 'ranger.flipmesh');
    },
    create() {
      meshes = Array.from({ length: count }, () => new FlipwireMesh(this, 0, 0, 'ranger').setScale(0.02).setActive(false));
    },
  };
  const game = new Phaser.Game({ type: Phaser.WEBGL, width: 320, height: 200, scene, banner: false, audio: { noAudio: true } });
  while (!meshes) await new Promise(requestAnimationFrame);
  game.loop.stop();
  return { meshes, gl: game.renderer.gl, draw: () => game.step(0, 0) };
}
