// Times a crowd of rangers in headless Chromium: node time.js phaser|pixi FOLDER COUNT
// The folder holds the export. It prints the milliseconds of a frame's updates, and of the whole frame.
import fs from 'node:fs';
import path from 'node:path';

import { inBrowser } from '../../../../../engines/web/browser.js';

const [engine, folder, count] = process.argv.slice(2);

async function measure(count) {
  const WARM_FRAMES = 120;
  const FRAMES = 120;
  const { FRAME_SECONDS, start, steer } = await import('/steering.js');
  const { meshes, gl, draw } = await (await import('/driver.js')).open(count);
  meshes.forEach((mesh, index) => {
    mesh.x = 10 + 15 * (index % 20);
    mesh.y = 20 + 10 * (Math.floor(index / 20) % 18);
    start(mesh.player, index);
  });
  const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
  const updates = [];
  const totals = [];
  for (let frame = -WARM_FRAMES; frame < FRAMES; frame++) {
    const before = performance.now();
    meshes.forEach(({ player }, index) => {
      steer(player, index, frame + WARM_FRAMES);
      player.update(FRAME_SECONDS);
    });
    const updated = performance.now();
    draw();
    gl.flush();
    if (frame >= 0) updates.push(updated - before);
    if (frame >= 0) totals.push(performance.now() - before);
    // This waits for the software rasteriser, which so does not hold up the next frame.
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  }
  if (!pixels.some((level, at) => at % 4 === 0 && level > 0)) throw new Error('nothing was drawn');
  return [updates, totals].map((times) => times.sort((a, b) => a - b)[FRAMES / 2]);
}

fs.copyFileSync(new URL('../steering.js', import.meta.url), path.join(folder, 'steering.js'));
const driver = `../../app/benches/peers/tools/web-crowd/${engine}.js`;
const times = await inBrowser(folder, driver, (page) => page.evaluate(measure, Number(count)));
console.log(times.map((time) => time.toFixed(2)).join(' '));
