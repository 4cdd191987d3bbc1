// Uses a folder's preview.html as a person would: node preview.js FOLDER CLIP SHARE
// It leaves the canvas in shot.png, and what the page then says in log.txt.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { inBrowser } from '../browser.js';

const [folder, clip, share] = process.argv.slice(2);

const said = await inBrowser(folder, 'mesh/preview.js', async (page) => {
  await page.goto(pathToFileURL(path.join(folder, 'preview.html')).href);
  await page.getByLabel('Clip').selectOption(clip);
  await page.getByLabel('Time').evaluate((slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new Event('input'));
  }, share);
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await page.locator('canvas').screenshot({ path: path.join(folder, 'shot.png') });
  return [await page.title(), await page.locator('#time').textContent()];
});
fs.writeFileSync(path.join(folder, 'log.txt'), said.join('\n'));
