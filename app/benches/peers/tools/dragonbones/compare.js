// Moves 200 rangers with the player and with DragonBones, up to their vertices: node compare.js FOLDER
// It prints the median milliseconds of a frame for each.
import fs from 'node:fs';
import path from 'node:path';

import { FRAME_SECONDS, FRAMES_A_WISH, ROUND_FRAMES, ownFrame, start, steer } from '../steering.js';
import { Host } from './host.js';
import { rigOf } from './rig.js';

const COUNT = 200;
const FADE_SECONDS = 0.15;
const folder = process.argv[2];

/** Each `copy` is a module of its own, so that recording does not slow the player that is timed. */
async function open(copy) {
  const source = fs.readFileSync(path.join(folder, 'flipwire-mesh.js'), 'base64');
  const { MeshData, MeshPlayer } = await import(`data:text/javascript;base64,${source}#${copy}`);
  const file = new Uint8Array(fs.readFileSync(path.join(folder, 'ranger.flipmesh')));
  return [await MeshData.parse(file.buffer), MeshPlayer];
}

const [data, MeshPlayer] = await open('timed');
const players = Array.from({ length: COUNT }, () => new MeshPlayer(data));
players.forEach(start);

const host = new Host();
const { rig, outer } = rigOf(...(await open('recorded')));
host.parseDragonBonesData(rig);
const armatures = players.map(() => host.buildArmature('ranger'));
for (const armature of armatures) armature.animation.play('wish0');

function moveOurs(index, frame) {
  steer(players[index], index, frame);
  players[index].update(FRAME_SECONDS);
  players[index].pose();
}

function moveTheirs(index, frame) {
  const own = ownFrame(index, frame);
  if (own % FRAMES_A_WISH === 0) armatures[index].animation.fadeIn(`wish${own / FRAMES_A_WISH}`, FADE_SECONDS);
  armatures[index].advanceTime(FRAME_SECONDS);
}

/** Throws unless each of DragonBones' skinned points lies on one of the player's vertices. */
function checkFirstFrame() {
  moveOurs(0, 0);
  armatures[0].advanceTime(0);
  const { positions } = players[0];
  const meshes = armatures[0].getSlots().filter(({ vertices }) => vertices.length > 8);
  const [a, b, c, d, left, top] = outer;
  const miss = (x, y, at) => Math.hypot(a * x + c * y + left - positions[at], b * x + d * y + top - positions[at + 1]);
  const isOurs = (x, y) => positions.some((_, at) => at % 2 === 0 && miss(x, y, at) < 0.1);
  const isAlike = meshes.every(({ vertices }) => vertices.every((x, at) => at % 2 || isOurs(x, vertices[at + 1])));
  if (!meshes.length || !isAlike) throw new Error('the two rigs differ');
}

checkFirstFrame();
const times = [[], []];
// They take turns, so that a busy machine slows both. The first round warms them up.
for (let frame = 1; frame < 3 * ROUND_FRAMES; frame++) {
  [moveOurs, moveTheirs].forEach((move, side) => {
    const before = performance.now();
    for (let index = 0; index < COUNT; index++) move(index, frame);
    if (frame >= ROUND_FRAMES) times[side].push(performance.now() - before);
  });
}
console.log(times.map((own) => own.sort((a, b) => a - b)[ROUND_FRAMES].toFixed(3)).join(' '));
