// Serves a folder on the loopback interface, and opens it in headless Chromium.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const here = fileURLToPath(new URL('.', import.meta.url));
const types = { '.js': 'text/javascript', '.json': 'application/json', '.png': 'image/png', '.html': 'text/html' };
const home = '<script type="importmap">{"imports": {"phaser": "/phaser.js", "pixi.js": "/pixi.js"}}</script><body>';

// `work` gets a page on which `/driver.js` is the file `driver`. Any warning from the page is a failure.
export async function inBrowser(folder, driver, work) {
  const own = {
    '/driver.js': path.join(here, driver),
    '/phaser.js': path.join(here, 'node_modules/phaser/dist/phaser.esm.js'),
    '/pixi.js': path.join(here, 'node_modules/pixi.js/dist/pixi.mjs'),
  };
  const server = http.createServer(({ url }, response) => {
    const file = own[url] ?? path.join(folder, path.basename(decodeURIComponent(url)));
    const type = types[path.extname(url)] ?? 'application/octet-stream';
    if (url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(home);
    else if (fs.existsSync(file)) response.writeHead(200, { 'content-type': type }).end(fs.readFileSync(file));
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
    const stuck = new Promise((resolve) => setTimeout(resolve, 120_000).unref());
    const result = await Promise.race([work(page), stuck]);
    if (complaints.length || !result) throw new Error(complaints.join('\n') || 'the game never started');
    return result;
  } finally {
    await browser.close();
    server.close();
  }
}
