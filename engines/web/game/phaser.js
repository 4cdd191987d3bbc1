// Starts the manual's Phaser scene, and runs its frames on request.
import * as Phaser from 'phaser';
import { Level } from '/game.js';

export async function start() {
  const game = new Phaser.Game({
    type: Phaser.WEBGL, width: 960, height: 600, scene: new Level('level'),
    banner: false, audio: { noAudio: true }, render: { preserveDrawingBuffer: true },
  });
  let now = 0;
  const runFrame = (milliseconds) => game.step((now += milliseconds), milliseconds);
  // Phaser loads a scene's files in its frames, so these take no time.
  do {
    await new Promise((resolve) => setTimeout(resolve));
    if (game.isRunning) runFrame(0);
  } while (!game.scene.isActive('level'));
  runFrame(0);
  return { canvas: game.canvas, runFrame };
}
