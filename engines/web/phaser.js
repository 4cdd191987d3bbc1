// Steps the manual's Phaser scene by hand.
import * as Phaser from 'phaser';
import { Level } from '/game.js';

export async function start(scaleX) {
  const scene = new Level('level');
  const game = new Phaser.Game({
    type: Phaser.WEBGL, width: 64, height: 64, backgroundColor: '#204060', pixelArt: true, scene,
    banner: false, audio: { noAudio: true }, render: { preserveDrawingBuffer: true },
  });
  const create = scene.create;
  await new Promise((resolve) => {
    scene.create = () => {
      game.loop.stop();
      resolve();
    };
  });
  await new Promise(requestAnimationFrame);
  game.loop.stop();
  create.call(scene);
  scene.hero.setScale(scaleX, 1);

  const { texture, anims } = scene.hero;
  for (const { name, from, to } of (await (await fetch(`${texture.key}.json`)).json()).meta.frameTags) {
    const numbers = Array.from({ length: to - from + 1 }, (_, index) => String(from + index));
    if (!numbers.every((number) => texture.has(number)) || !(anims.exists(name) || game.anims.exists(name))) {
      throw new Error(`the clip ${name} is not whole`);
    }
  }
  let time = 0;
  return { canvas: game.canvas, muzzle: () => scene.muzzle(), step: (delta) => game.step((time += delta), delta) };
}
