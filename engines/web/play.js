// Plays the game in a folder in headless Chromium: node play.js phaser|pixi FOLDER TICKS_PER_SECOND SCALE_X TICKS...
// Each TICKS is the length of a step.
// Like the other engines' drivers, it leaves a PNG of each step there, and a line for each in log.txt.
import fs from 'node:fs';
import path from 'node:path';

import { inBrowser } from './browser.js';

const [engine, folder, ...numbers] = process.argv.slice(2);

async function play([rate, scaleX, ...steps]) {
  const heard = [];
  globalThis.playSound = (name) => heard.push(name);
  const game = await (await import('/driver.js')).start(scaleX);
  return steps.map((ticks) => {
    game.step((1000 * ticks) / rate);
    const { x, y } = game.muzzle() ?? { x: 0, y: 0 };
    return { image: game.canvas.toDataURL().split(',')[1], line: [x, y, ...heard.splice(0)].join('\t') };
  });
}

const shots = await inBrowser(folder, `${engine}.js`, (page) => page.evaluate(play, numbers.map(Number)));
shots.forEach(({ image }, step) => fs.writeFileSync(path.join(folder, `${step}.png`), image, 'base64'));
fs.writeFileSync(path.join(folder, 'log.txt'), shots.map(({ line }) => line).join('\n'));
