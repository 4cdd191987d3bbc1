// Plays the manual's game with the browser's own mouse and keyboard: node play.js phaser|pixi FOLDER
// It carries out the folder's script.txt, and leaves a PNG for each shot and the sounds in log.txt.
import fs from 'node:fs';
import path from 'node:path';

import { inBrowser } from '../browser.js';

const KEYS = { Left: 'ArrowLeft', Right: 'ArrowRight', Up: 'ArrowUp', space: 'Space' };

const [engine, folder] = process.argv.slice(2);

async function startGame() {
  // The script alone gives the engine its frames.
  globalThis.requestAnimationFrame = () => 0;
  globalThis.heard = [];
  globalThis.playSound = (name) => globalThis.heard.push(name);
  document.body.style.margin = '0';
  globalThis.game = await (await import('/driver.js')).start();
}

/** Sends an input, and waits until all the page's listeners have had its event. */
async function deliver(page, type, send) {
  const arrival = await page.evaluateHandle((type) => {
    const options = { once: true, capture: true };
    return { done: new Promise((resolve) => addEventListener(type, () => setTimeout(resolve), options)) };
  }, type);
  await send();
  await arrival.evaluate(({ done }) => done);
}

function actionsOn(page) {
  return {
    move: (x, y) => deliver(page, 'pointermove', () => page.mouse.move(Number(x), Number(y))),
    press: () => deliver(page, 'pointerdown', () => page.mouse.down()),
    release: () => deliver(page, 'pointerup', () => page.mouse.up()),
    keydown: (key) => deliver(page, 'keydown', () => page.keyboard.down(KEYS[key])),
    keyup: (key) => deliver(page, 'keyup', () => page.keyboard.up(KEYS[key])),
    frames: (count) =>
      page.evaluate((count) => {
        for (let frame = 0; frame < count; frame++) globalThis.game.runFrame(1000 / 60);
      }, Number(count)),
    async shot(file) {
      const url = await page.evaluate(() => globalThis.game.canvas.toDataURL());
      fs.writeFileSync(path.join(folder, file), url.split(',')[1], 'base64');
    },
  };
}

const script = fs.readFileSync(path.join(folder, 'script.txt'), 'utf8');
const heard = await inBrowser(folder, `game/${engine}.js`, async (page) => {
  await page.evaluate(startGame);
  const actions = actionsOn(page);
  for (const line of script.split('\n').filter(Boolean)) {
    const [action, ...fields] = line.split('\t');
    await actions[action](...fields);
  }
  return page.evaluate(() => globalThis.heard);
});
fs.writeFileSync(path.join(folder, 'log.txt'), heard.join('\n'));
