// Carries out a folder's script.txt with the exported player, and writes log.txt: node conformance.js FOLDER
// `app/tests/program/engines/conformance` says what both hold.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const BLENDS = ['normal', 'add', 'multiply', 'screen'];
const inFolder = (name) => path.join(process.argv[2], name);

fs.copyFileSync(inFolder('flipwire-mesh.js'), inFolder('player.mjs'));
const { MeshData, MeshPlayer } = await import(pathToFileURL(inFolder('player.mjs')));
const [lines, heard] = [[], []];
let player;

function report(machines) {
  const states = machines.map((machine) => player.state(machine));
  const anchors = ['tip', 'tip#2', 'tip#3'].flatMap((name) => Object.values(player.anchor(name) ?? {}));
  const quads = [];
  player.pose();
  for (const { blend, first, count } of player.batches.slice(0, player.batchCount)) {
    if (first + count > player.data.mostQuads) throw new Error('there are more quads than the file allows for');
    for (let quad = first; quad < first + count; quad++) {
      const [corners, uvs] = [player.positions, player.uvs].map((numbers) => numbers.subarray(8 * quad, 8 * quad + 8));
      quads.push(BLENDS.indexOf(blend), ...player.colors.subarray(16 * quad, 16 * quad + 4), ...corners, ...uvs);
    }
  }
  lines.push([states, heard.splice(0), anchors, quads].map((items) => items.join(' ')).join('\t'));
}

for (const line of fs.readFileSync(inFolder('script.txt'), 'utf8').split('\n')) {
  const [action, ...fields] = line.split('\t');
  if (action === 'open') {
    player = new MeshPlayer(await MeshData.parse(new Uint8Array(fs.readFileSync(inFolder(fields[0]))).buffer));
    player.onMarker = (name) => heard.push(name);
    player.onState = (node, state) => heard.push(`${node}=${state}`);
  } else if (action === 'set') {
    const values = fields.slice(1).map((text) => JSON.parse(text));
    player.set(fields[0], values.length > 1 ? values : values[0]);
  } else if (action === 'report') {
    report(fields);
  } else {
    player[action](action === 'update' ? Number(fields[0]) : fields[0]);
  }
}
fs.writeFileSync(inFolder('log.txt'), lines.join('\n'));
