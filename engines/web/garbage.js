// Checks that playing allocates nothing: node --expose-gc garbage.js FOLDER
// It plays every clip of each mesh in the folder with the player there, under changing controls. It prints each mesh's
// name and its bytes per frame, and fails if any of those is not 0.
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';

const FRAMES_A_CLIP = 600;
const FRAME_SECONDS = [1 / 144, 1 / 60, 1 / 60, 1 / 30, 0.1];
const CHANGES_A_FRAME = 0.1;
/** V8 boxes fractions until it has compiled a function, so rounds are played until so many in a row are clean. */
const CLEAN_ROUNDS = 5;
/** When to give up. It is CPU time, so a busy machine gets as many rounds. */
const MOST_SECONDS_A_MESH = 5;

const folder = process.argv[2];
const source = fs.readFileSync(path.join(folder, 'flipwire-mesh.js'), 'base64');
const { MeshData, MeshPlayer } = await import(`data:text/javascript;base64,${source}`);

let seed = 1;
const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
const pick = (items) => items[Math.floor(random() * items.length)];

function randomValue({ type, value, min, max }) {
  if (type === 'toggle') return random() < 0.5;
  if (type === 'color') return value.map(random);
  if (type === 'vec2') return value.map((start) => start + 100 * (random() - 0.5));
  const least = Math.max(min, value - 300);
  const most = Math.min(max, value + 300);
  return pick([value, least, most, least + (most - least) * random()]);
}

function randomChange(player, control) {
  if (control.type === 'trigger') return () => player.fire(control.name);
  const value = randomValue(control);
  return () => player.set(control.name, value);
}

/** What a game does in a round. Every argument is made beforehand, so that only the player can allocate. */
function actionsFor(data, clip) {
  const player = new MeshPlayer(data);
  const anchors = [...(data.program?.anchorNames ?? clip.tracks.map(({ anchor }) => anchor))].filter(Boolean);
  const readings = [
    ...[...new Set(anchors), 'missing'].map((name) => () => player.anchor(name)),
    ...[...data.machines.keys()].map((node) => () => player.state(node)),
    () => player.pose(),
  ];
  player.onMarker = player.onState = () => {};
  player.play(clip.name);
  player.loop = true;
  return Array.from({ length: FRAMES_A_CLIP }, () => {
    const seconds = pick(FRAME_SECONDS);
    const changed = data.controls.filter(() => random() < CHANGES_A_FRAME);
    return [...changed.map((control) => randomChange(player, control)), () => player.update(seconds), ...readings];
  }).flat();
}

const usedBytes = () => v8.getHeapStatistics().used_heap_size;

function perform(actions) {
  for (let index = 0; index < actions.length; index++) actions[index]();
}

/** How much the heap grows, and what any collection takes out of it meanwhile. */
function bytesAllocatedBy(actions) {
  const profiler = new v8.GCProfiler();
  globalThis.gc({ type: 'minor' });
  profiler.start();
  const first = usedBytes();
  const before = usedBytes();
  perform(actions);
  const after = usedBytes();
  const bytesOfReading = before - first;
  const freed = ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((sum, collection) => sum + freed(collection), after - before - bytesOfReading);
}

const meshes = [];
for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.flipmesh')).sort()) {
  const data = await MeshData.parse(new Uint8Array(fs.readFileSync(path.join(folder, name))).buffer);
  const actions = data.clips.flatMap((clip) => actionsFor(data, clip));
  meshes.push({ name, actions, frames: FRAMES_A_CLIP * data.clips.length, rounds: [] });
}
if (!meshes.length) throw new Error(`there is no mesh in ${folder}`);

const lastRounds = ({ rounds }) => rounds.slice(-CLEAN_ROUNDS);
const isClean = (mesh) => mesh.rounds.length >= CLEAN_ROUNDS && lastRounds(mesh).every((bytes) => bytes === 0);
// They take turns, so that the player is compiled for all of them, as in a game.
while (!meshes.every(isClean) && process.cpuUsage().user < 1e6 * MOST_SECONDS_A_MESH * meshes.length) {
  for (const mesh of meshes) mesh.rounds.push(bytesAllocatedBy(mesh.actions));
}
for (const mesh of meshes) {
  const bytes = lastRounds(mesh).reduce((sum, bytes) => sum + Math.abs(bytes), 0);
  console.log(`${mesh.name}\t${Number((bytes / lastRounds(mesh).length / mesh.frames).toPrecision(3))}`);
}
process.exitCode = meshes.every(isClean) ? 0 : 1;
