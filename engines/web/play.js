// Plays the game in a folder in headless Chromium: node play.js phaser|pixi FOLDER STEPS STEPS_PER_SECOND SCALE_X
// Like the other engines' drivers, it leaves a PNG of each step there, and a line for each in log.txt.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const [engine, folder, ...numbers] = process.argv.slice(2);
const [steps, rate, scaleX] = numbers.map(Number);
const here = fileURLToPath(new URL('.', import.meta.url));
const own = {
  '/driver.js': path.join(here, `${engine}.js`),
  '/phaser.js': path.join(here, 'node_modules/phaser/dist/phaser.esm.js'),
  '/pixi.js': path.join(here, 'node_modules/pixi.js/dist/pixi.mjs'),
};
const types = { '.js': 'text/javascript', '.json': 'application/json', '.png': 'image/png' };
const home = '<script type="importmap">{"imports": {"phaser": "/phaser.js", "pixi.js": "/pixi.js"}}</script><body>';

const server = http.createServer(({ url }, response) => {
  const file = own[url] ?? path.join(folder, path.basename(decodeURIComponent(url)));
  if (url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(home);
  else if (fs.existsSync(file)) response.writeHead(200, { 'content-type': types[path.extname(url)] }).end(fs.readFileSync(file));
  else response.writeHead(url === '/favicon.ico' ? 204 : 404).end();
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

const onPath = process.env.PATH.split(path.delimiter).map((place) => path.join(place, 'chromium'));
const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
if (!executablePath) throw new Error('install chromium, or name a browser in CHROMIUM');
const browser = await chromium.launch({
  executablePath,
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  // With a display that it cannot reach, even a headless browser has no WebGL.
  env: { ...process.env, DISPLAY: undefined },
});
try {
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('console', (message) => {
    const isOfDriver = /GPU stall|GL Driver Message/.test(message.text());
    if (['warning', 'error'].includes(message.type()) && !isOfDriver) complaints.push(message.text());
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const playing = page.evaluate(async ([steps, rate, scaleX]) => {
    const heard = [];
    globalThis.playSound = (name) => heard.push(name);
    const game = await (await import('/driver.js')).start(scaleX);
    return Array.from({ length: steps }, () => {
      game.step(1000 / rate);
      const { x, y } = game.muzzle() ?? { x: 0, y: 0 };
      return { image: game.canvas.toDataURL().split(',')[1], line: [x, y, ...heard.splice(0)].join('\t') };
    });
  }, [steps, rate, scaleX]);
  const stuck = new Promise((resolve) => setTimeout(resolve, 120_000).unref());
  const shots = await Promise.race([playing, stuck]);
  if (complaints.length || !shots) throw new Error(complaints.join('\n') || 'the game never started');
  shots.forEach(({ image }, step) => fs.writeFileSync(path.join(folder, `${step}.png`), image, 'base64'));
  fs.writeFileSync(path.join(folder, 'log.txt'), shots.map(({ line }) => line).join('\n'));
} finally {
  await browser.close();
  server.close();
}
