// Turns the ranger into a DragonBones rig with the same bones, meshes and weights, and a clip for each wish.
// Its clips are recorded, so DragonBones is spared the springs and the limbs that the ranger solves as it plays.
import { FRAME_SECONDS, FRAMES_A_WISH, WISHES, start, steer } from '../steering.js';

const FRAMES_A_KEY = 6;
const [POSE_SIZE, BONE_SIZE] = [8, 9];

/** Plays a round. Returns the puppet's operation, the matrix that first places it, and each wish's poses. */
function record(data, MeshPlayer) {
  const { Kind } = data.program.operations.find(({ Kind }) => Kind.name === 'Puppet');
  const { draw } = Kind.prototype;
  let puppet;
  let outer;
  Kind.prototype.draw = function (placement) {
    puppet = this;
    outer ??= [...placement.matrix];
    draw.call(this, placement);
  };
  const player = new MeshPlayer(data);
  start(player, 0);
  const clips = WISHES.map(() => []);
  for (let frame = 0; frame < FRAMES_A_WISH * WISHES.length; frame++) {
    steer(player, 0, frame);
    player.update(FRAME_SECONDS);
    player.pose();
    if (frame % FRAMES_A_KEY === 0) clips[Math.floor(frame / FRAMES_A_WISH)].push(puppet.inputs[1].value.slice());
  }
  return { puppet, outer, clips };
}

function inverse([a, b, c, d, x, y]) {
  return [d, -b, -c, a, c * y - d * x, b * x - a * y].map((number) => number / (a * d - b * c));
}

function meshOf({ points, ends, moves, weights }, skeleton) {
  const bones = [...new Set(moves)].map((move) => move / 6);
  const restOf = (bone) => inverse(skeleton.subarray(bone * BONE_SIZE + 3));
  const pullsOf = (end, point) => {
    const first = point ? ends[point - 1] : 0;
    return [end - first, ...[...moves.subarray(first, end)].flatMap((move, at) => [move / 6, weights[first + at]])];
  };
  return {
    type: 'mesh',
    vertices: [...points],
    uvs: [...points].map(() => 0),
    triangles: [0, 1, 2],
    weights: [...ends].flatMap(pullsOf),
    slotPose: [1, 0, 0, 1, 0, 0],
    bonePose: bones.flatMap((bone) => [bone, ...restOf(bone)]),
  };
}

/** A channel that keeps its setup value gets no timeline. */
function timelinesOf(poses, setup, bone) {
  const at = bone * POSE_SIZE;
  const timeline = (channels, keyOf) =>
    poses.some((pose) => channels.some((channel) => pose[at + channel] !== setup[at + channel]))
      ? poses.map((pose) => ({ duration: FRAMES_A_KEY, tweenEasing: 0, ...keyOf(pose) }))
      : undefined;
  const timelines = {
    translateFrame: timeline([0, 1], (pose) => ({ x: pose[at] - setup[at], y: pose[at + 1] - setup[at + 1] })),
    rotateFrame: timeline([2], (pose) => ({ rotate: pose[at + 2] - setup[at + 2] })),
    scaleFrame: timeline([3, 4], (pose) => ({ x: pose[at + 3] / setup[at + 3], y: pose[at + 4] / setup[at + 4] })),
  };
  return JSON.parse(JSON.stringify({ name: `bone${bone}`, ...timelines }));
}

export function rigOf(data, MeshPlayer) {
  const { puppet, outer, clips } = record(data, MeshPlayer);
  const skeleton = puppet.inputs[0].value;
  const setup = clips[0][0];
  const bones = Array.from({ length: skeleton.length / BONE_SIZE }, (_, bone) => {
    const [x, y, rotation, scX, scY] = setup.subarray(bone * POSE_SIZE);
    const parent = skeleton[bone * BONE_SIZE + 1];
    const transform = { x, y, skX: rotation, skY: rotation, scX, scY };
    return { name: `bone${bone}`, transform, ...(parent < 0 ? {} : { parent: `bone${parent}` }) };
  });
  const displayOf = ({ index, bender }) => ({
    name: `part${index}`,
    display: [{ name: `part${index}`, ...(bender ? meshOf(bender.skin, skeleton) : { type: 'image' }) }],
  });
  const animation = clips.map((poses, wish) => ({
    name: `wish${wish}`,
    duration: FRAMES_A_WISH,
    playTimes: 0,
    bone: bones.map((_, bone) => timelinesOf(poses, setup, bone)),
  }));
  const armature = {
    name: 'ranger',
    bone: bones,
    slot: puppet.parts.map(({ index, bone }) => ({ name: `part${index}`, parent: `bone${Math.max(bone, 0)}` })),
    skin: [{ slot: puppet.parts.map(displayOf) }],
    animation,
  };
  return { outer, rig: { version: '5.5', name: 'ranger', frameRate: 60, armature: [armature] } };
}
