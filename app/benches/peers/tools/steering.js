// What a game tells each ranger of a crowd.

export const FRAME_SECONDS = 1 / 60;
export const FRAMES_A_WISH = 90;
export const WISHES = [
  { speed: 0, run: false, trigger: '' },
  { speed: 1, run: false, trigger: '' },
  { speed: 1, run: true, trigger: '' },
  { speed: 1, run: true, trigger: 'jump' },
  { speed: -1, run: false, trigger: '' },
  { speed: 0, run: false, trigger: 'wave' },
];
export const ROUND_FRAMES = FRAMES_A_WISH * WISHES.length;

export const ownFrame = (index, frame) => (frame + 37 * index) % ROUND_FRAMES;

/** Each begins at another instant, so that frames do not fall on the steps of its springs. */
export function start(player, index) {
  player.play('character');
  player.update(0.0137 * (index + 1));
}

/** Each stands, walks, runs, jumps, walks back and waves, out of step with the others. */
export function steer(player, index, frame) {
  const own = ownFrame(index, frame);
  const { speed, run, trigger } = WISHES[Math.floor(own / FRAMES_A_WISH)];
  player.set('speed', speed);
  player.set('run', run);
  if (trigger && own % FRAMES_A_WISH === 0) player.fire(trigger);
}
