// Runs the manual's Phaser scene until it has been drawn.
import * as Phaser from 'phaser';
import { Level } from '/game.js';

export async function shoot() {
  const game = new Phaser.Game({
    type: Phaser.WEBGL, width: 64, height: 64, scene: new Level('level'),
    banner: false, audio: { noAudio: true }, render: { preserveDrawingBuffer: true },
  });
  do await new Promise((resolve) => game.events.once('postrender', resolve));
  while (!game.scene.isActive('level'));
  await new Promise((resolve) => game.events.once('postrender', resolve));
  return game.canvas.toDataURL();
}
