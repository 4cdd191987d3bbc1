// Carries out a folder's script.txt with the mesh player: node play.js phaser|pixi FOLDER
// Like the other engines' drivers, it leaves a line in log.txt for each report, and a PNG for each shot.
import fs from 'node:fs';
import path from 'node:path';

import { inBrowser } from '../browser.js';

const [engine, folder] = process.argv.slice(2);

async function play(script) {
  const [heard, lines, shots] = [[], [], {}];
  let jump = {};
  globalThis.playSound = (name) => {
    heard.push(name);
    if (name !== jump.marker) return;
    if (jump.clip) game.mesh.player.play(jump.clip);
    else game.mesh.player.paused = true;
  };
  const { MeshData } = await import('/flipwire-mesh.js');
  const game = await (await import('/driver.js')).start();
  const report = (player) => {
    player.pose();
    const quads = player.batches.slice(0, player.batchCount).reduce((sum, { count }) => sum + count, 0);
    const [anchor, corners] = [Object.values(player.anchor('tip') ?? {}), player.positions.slice(0, 8 * quads)];
    return [player.clip.name, player.time, player.finished, anchor.join(' '), corners.join(' '), ...heard.splice(0)];
  };
  for (const [action, text, other] of script.split('\n').map((line) => line.split('\t'))) {
    const { player } = game.mesh;
    if (action === 'open') await game.open(text);
    else if (action === 'refuse') lines.push(await MeshData.load(text).catch((error) => error.message));
    else if (action === 'replace') game.replace(text, other);
    else if (action === 'jump') jump = { marker: text, clip: other };
    else if (action === 'report') lines.push(report(player).join('\t'));
    else if (action === 'shot') shots[text] = game.draw().toDataURL().split(',')[1];
    else if (action === 'play' || action === 'queue') player[action](text);
    else if (action === 'update' || action === 'seek') player[action](Number(text));
    else player[action] = JSON.parse(text);
  }
  return { lines, shots };
}

const script = fs.readFileSync(path.join(folder, 'script.txt'), 'utf8');
const { lines, shots } = await inBrowser(folder, `mesh/${engine}.js`, (page) => page.evaluate(play, script));
for (const [name, image] of Object.entries(shots)) fs.writeFileSync(path.join(folder, name), image, 'base64');
fs.writeFileSync(path.join(folder, 'log.txt'), lines.join('\n'));
