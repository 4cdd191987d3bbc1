// Uses a folder's preview.html as a visitor would, by its script.txt: node visit.js FOLDER
// The fields of a line are parted by tabs. It leaves a PNG for each shot, and a line in log.txt for each question.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { inBrowser } from '../browser.js';

const [folder] = process.argv.slice(2);

/** The script alone gives the page its frames. */
function holdFrames() {
  let now = 1;
  let waiting;
  globalThis.requestAnimationFrame = (callback) => void (waiting = callback);
  globalThis.runFrame = async (milliseconds) => {
    const callback = waiting;
    waiting = undefined;
    callback?.((now += milliseconds));
    for (const giveUpAt = Date.now() + 20_000; !waiting; await new Promise((resolve) => setTimeout(resolve))) {
      if (Date.now() > giveUpAt) throw new Error(`the page has stopped: ${document.querySelector('main').textContent}`);
    }
  };
}

function actionsOn(page, lines) {
  const labelled = (label) => page.getByLabel(label, { exact: true });
  const frames = (count, milliseconds) =>
    page.evaluate(async ([count, milliseconds]) => {
      for (let frame = 0; frame < count; frame++) await globalThis.runFrame(milliseconds);
    }, [Number(count), Number(milliseconds)]);
  const moveOver = async (element, across, down) => {
    const { x, y, width, height } = await element.boundingBox();
    await page.mouse.move(x + across * width, y + down * height);
  };
  return {
    frames,
    /** To shares of the canvas, or of a widget. */
    move: (across, down, label) => moveOver(label ? labelled(label) : page.locator('canvas'), across, down),
    press: () => page.mouse.down(),
    release: () => page.mouse.up(),
    keydown: (key) => page.keyboard.down(key),
    keyup: (key) => page.keyboard.up(key),
    click: (name) => labelled(name).or(page.getByRole('button', { name, exact: true })).click(),
    fill: (label, text) => labelled(label).fill(text),
    select: (label, option) => labelled(label).selectOption(option),
    shot: (file) => page.locator('canvas').screenshot({ path: path.join(folder, file) }),
    state: async (machine) => lines.push(await labelled(machine).locator('[aria-current=true]').textContent()),
    value: async (label) => lines.push(await labelled(label).inputValue()),
    shows: async (label) => lines.push(await labelled(label).isVisible()),
    time: async () => lines.push(await page.locator('#time').textContent()),
  };
}

const script = fs.readFileSync(path.join(folder, 'script.txt'), 'utf8');
const said = await inBrowser(folder, 'page/visit.js', async (page) => {
  const lines = [];
  const actions = actionsOn(page, lines);
  await page.addInitScript(holdFrames);
  await page.goto(pathToFileURL(path.join(folder, 'preview.html')).href);
  await actions.frames(2, 0);
  for (const line of script.split('\n')) {
    const [action, ...fields] = line.split('\t');
    await actions[action](...fields);
  }
  return lines;
});
fs.writeFileSync(path.join(folder, 'log.txt'), said.join('\n'));
