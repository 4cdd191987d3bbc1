// Plays a mesh that Flipwire exported, for any renderer. Each export rewrites this file.

const HEADER_BYTES = 28;
/** No export has more quads, or a shorter loop. */
const MAX_QUADS = 4_000_000;
const MIN_PERIOD_SECONDS = 1e-6;
/** @internal @type {Blend[]} */
export const BLENDS = ['normal', 'add', 'multiply', 'screen'];
/** @internal A key is a row of numbers. */
export const [SECONDS, MOVES, IMAGE, QUADS, CORNERS, UVS, COLORS, KEY_SIZE] = [0, 1, 2, 3, 4, 5, 6, 7];

/** @typedef {'normal' | 'add' | 'multiply' | 'screen'} Blend */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area */
/** @typedef {{ x: number, y: number, rotation: number }} Anchor Pixels from the pivot, and radians clockwise. */
/** @typedef {{ blend: Blend, blendIndex: number, slot?: string, anchor?: string, insideSlots: string[], keys: Float64Array }} Track */
/**
 * @typedef {object} Clip
 * @property {string} name
 * @property {number} duration Seconds; of a loop, its intro and one period.
 * @property {boolean} loops
 * @property {number} loopStart
 * @property {boolean} isLive Whether it answers controls, and so only runs forwards.
 * @property {Area} area The canvas, in pixels from the pivot.
 * @property {{ seconds: number, name: string }[]} markers
 * @property {Track[]} tracks
 */
/**
 * A vec2 is `[x, y]`, and a colour `[r, g, b, a]` from 0 to 1.
 * @typedef {number | boolean | readonly number[]} ControlValue
 */
/**
 * @typedef {object} Control
 * @property {string} name
 * @property {'number' | 'toggle' | 'trigger' | 'vec2' | 'color'} type
 * @property {ControlValue} value Where it starts.
 * @property {number} min
 * @property {number} max
 * @property {string} preview What drives it in the editor.
 */
/**
 * The names in a mesh. These allow any, and the `Names` in its `.flipmesh.d.ts` only its own.
 * @typedef {object} AnyNames
 * @property {string} clip
 * @property {string} marker
 * @property {string} anchor
 * @property {string} slot
 * @property {string} trigger
 * @property {Record<string, ControlValue>} controls
 * @property {Record<string, string>} states
 */
/** @template {AnyNames} Names @typedef {keyof Names['controls'] & string} ControlName */
/** @template {AnyNames} Names @typedef {keyof Names['states'] & string} MachineName */
/**
 * Of any machine.
 * @template {AnyNames} Names
 * @typedef {Names['states'] extends Record<string, infer State extends string> ? State : never} StateName
 */
/**
 * The handlers of a mesh's events. As they are methods, a mesh with its own names also passes for one with any.
 * @template {AnyNames} Names
 * @typedef {{
 *   marker(name: Names['marker']): void,
 *   state(machine: MachineName<Names>, state: StateName<Names>): void,
 * }} Handlers
 */
/**
 * What `on` takes for an event: one of the mesh's handlers, or else what the engine itself takes.
 * @template {AnyNames} Names
 * @template Event, Usual
 * @typedef {Event extends keyof Handlers<Names>
 *   ? Handlers<Names>[Event] | (string extends Names['clip'] ? Usual : never)
 *   : Usual} HandlerOf
 */
/** @typedef {{ onMarker?: (name: string) => void, onState?: (node: string, state: string) => void }} Listener */
/**
 * Quads that can be drawn in one call. Without a `texture`, they show the atlas.
 * @template Texture
 * @typedef {{ texture: Texture | undefined, blend: Blend, first: number, count: number }} Batch
 */

/** The atlas that lies beside a data file. @param {string} url */
export const atlasUrlOf = (url) => url.replace(/\.[^./?#]*(?=$|[?#])/, '.png');

/** @internal @param {number} number @param {number} count */
export const isIndex = (number, count) => Number.isInteger(number) && number >= 0 && number < count;

/** Whether playing a clip would end, and find all that it needs. @param {Clip} clip @param {MeshData} data */
function isSound({ duration, loops, loopStart, tracks }, { mostQuads, images }) {
  const period = duration - loopStart;
  if (duration < 0 || (loops && period > 0 && period < MIN_PERIOD_SECONDS)) return false;
  for (const { blend, keys } of tracks) {
    if (!blend || keys.length % KEY_SIZE !== 0) return false;
    for (let key = 0; key < keys.length; key += KEY_SIZE) {
      if (!isIndex(keys[key + QUADS], mostQuads + 1) || !isIndex(keys[key + IMAGE] + 1, images.length + 1)) return false;
    }
  }
  return true;
}

/** The content of a `.flipmesh` file. Any number of players can share it. */
export class MeshData {
  /** @internal Reads what format 2 adds. A player that was exported for format 1 has none. @type {any} */
  static Program;
  /** @internal @type {any} */
  program;

  /** @param {ArrayBuffer} file */
  static async parse(file) {
    if (file.byteLength < HEADER_BYTES || new TextDecoder().decode(file.slice(0, 8)) !== 'FLIPMESH') {
      throw new Error('this is not a Flipwire mesh');
    }
    const [format, ...counts] = new Uint32Array(file, 8, 5);
    const newest = MeshData.Program ? 2 : 1;
    if (format > newest) {
      throw new Error(`this mesh has format ${format}, but this player reads only ${newest}; use the one exported with it`);
    }
    const stream = new Blob([file.slice(HEADER_BYTES)]).stream().pipeThrough(new DecompressionStream('deflate'));
    try {
      return new MeshData(await new Response(stream).arrayBuffer(), format, counts);
    } catch (cause) {
      throw new Error('this mesh is damaged', { cause });
    }
  }

  /** @param {string | URL} url */
  static async load(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`cannot load ${url}: ${response.status}`);
    return MeshData.parse(await response.arrayBuffer());
  }

  /**
   * @private
   * @param {ArrayBuffer} body
   * @param {number} format
   * @param {number[]} counts
   */
  constructor(body, format, [numberCount, pointCount, colorCount, textBytes]) {
    const programAt = 8 * (numberCount + pointCount) + 4 * colorCount + textBytes;
    if (format === 2 ? programAt >= body.byteLength : programAt !== body.byteLength) throw new RangeError('its size is wrong');
    const numbers = new Float64Array(body, 0, numberCount);
    this.points = new Float32Array(body, 8 * numberCount, 2 * pointCount);
    this.colors = new Uint8Array(body, 8 * (numberCount + pointCount), 4 * colorCount);
    let [at, textAt] = [0, this.colors.byteOffset + this.colors.length];
    const next = () => numbers[at++];
    /** @type {<T>(item: () => T) => T[]} */
    const list = (item) => {
      const length = next();
      if (!(length <= numberCount - at)) throw new RangeError('a list runs past the end');
      return Array.from({ length }, item);
    };

    this.pixelArt = next() === 1;
    /** The most that any instant has. */
    this.mostQuads = next();
    const [width, height] = [next(), next()];
    const names = list(() => new TextDecoder('utf-8', { ignoreBOM: true }).decode(body.slice(textAt, (textAt += next()))));
    const name = () => names[next()];
    /** In shares of the atlas. @type {Area[]} */
    this.images = list(() => ({ x: next() / width, y: next() / height, width: next() / width, height: next() / height }));
    /** @returns {Track} */
    const track = () => {
      const [blendIndex, slot, anchor, insideSlots, size] = [next(), name(), name(), list(name), KEY_SIZE * next()];
      return { blend: BLENDS[blendIndex], blendIndex, slot, anchor, insideSlots, keys: numbers.subarray(at, (at += size)) };
    };
    /** @type {Clip[]} */
    this.clips = list(() => {
      const [own, duration, loopStart] = [name(), next(), next()];
      const area = { x: next(), y: next(), width: next(), height: next() };
      const markers = list(() => ({ seconds: next(), name: name() }));
      const tracks = list(track);
      return { name: own, duration, loops: loopStart >= 0, loopStart: Math.max(loopStart, 0), isLive: false, area, markers, tracks };
    });
    const isWhole = at === numberCount && textAt === programAt && this.clips.length > 0;
    const isInRange = numbers.every((number) => Math.abs(number) < 1e12) && isIndex(this.mostQuads, MAX_QUADS);
    if (!isWhole || !isInRange || !this.clips.every((clip) => isSound(clip, this))) {
      throw new RangeError('its parts do not fit together');
    }
    /** @type {Set<string>} */
    this.slots = new Set(this.clips.flatMap(({ tracks }) => tracks.flatMap(({ slot }) => slot ?? [])));
    this.program = format === 2 ? new MeshData.Program(new Uint8Array(body, programAt), this, names) : undefined;
    /** @type {readonly Control[]} */
    this.controls = this.program?.controls ?? [];
    /** The id of each `states` node, and the names of its states. @type {Map<string, string[]>} */
    this.machines = this.program?.machines ?? new Map();
  }

  /** @param {string} name */
  clip(name) {
    for (const clip of this.clips) if (clip.name === name) return clip;
    throw new Error(`the mesh has no clip ${name}, only ${this.clips.map((clip) => clip.name).join(', ')}`);
  }
}

/** @internal The arrays that a player fills, and the textures in its slots. */
export class Surface {
  batchCount = 0;
  /** @type {Batch<any>[]} */
  batches = [];
  /** Counts the times that it has been filled. It skips one when a slot changes, so that nothing there is used again. */
  poseCount = 0;
  /** @type {Map<string, { texture: any, area: Area }>} */
  replaced = new Map();

  /** @param {MeshData} data */
  constructor({ mostQuads, images }) {
    this.positions = new Float32Array(8 * mostQuads);
    this.uvs = new Float32Array(8 * mostQuads);
    this.colors = new Uint8ClampedArray(16 * mostQuads);
    this.images = images;
    this.own = { texture: undefined, area: images[0] };
  }

  /** What a track shows, if anything. The next call may reuse the object. @param {Track} track @param {number} image */
  skinOf({ slot, insideSlots }, image) {
    for (let index = 0; index < insideSlots.length; index++) if (this.replaced.has(insideSlots[index])) return undefined;
    const replacement = slot === undefined ? undefined : this.replaced.get(slot);
    if (replacement || image < 0) return replacement;
    this.own.area = this.images[image];
    return this.own;
  }

  /** The batch that quads from `first` on belong to. @param {unknown} texture @param {Blend} blend @param {number} first */
  batch(texture, blend, first) {
    const last = this.batchCount ? this.batches[this.batchCount - 1] : undefined;
    if (last && last.texture === texture && last.blend === blend) return last;
    const batch = (this.batches[this.batchCount++] ??= { texture, blend, first, count: 0 });
    batch.texture = texture;
    batch.blend = blend;
    batch.first = first;
    batch.count = 0;
    return batch;
  }
}

/**
 * One playing instance. It starts on the first clip.
 * @template Texture Whatever the renderer takes in place of a slot.
 * @template {AnyNames} [Names=AnyNames]
 */
export class MeshPlayer {
  /** 1 is normal, and below 0 plays backwards. */
  speed = 1;
  paused = false;
  /** Whether the clip repeats. `play` sets it as the clip was made. */
  loop = false;
  /** Whether the clip has played out, with nothing queued. */
  finished = false;
  /** Called once each time that a marker is crossed. @type {Handlers<Names>['marker'] | undefined} */
  onMarker;
  /** Called when a machine enters a state, or begins in one. @type {Handlers<Names>['state'] | undefined} */
  onState;
  /** How many of `batches` the last `pose` filled. */
  batchCount = 0;

  #surface;
  /** The part that runs operations, if the file has any. @type {any} */
  #live;
  #hasOperations = false;
  #clip;
  #time = 0;
  /** Whether the markers at this very instant are still to be heard. */
  #isFresh = true;
  /** Whether it has come round and not moved since, so that turning back crosses nothing. */
  #hasWrapped = false;
  /** Counts jumps, to notice one that a marker's handler makes. */
  #jumps = 0;
  /** @type {Clip[]} */
  #queue = [];
  #anchor = { x: 0, y: 0, rotation: 0 };
  // A fraction that is passed or returned is boxed, so those of every frame go by these.
  /** The clip's time, how far to play on and how much is left, for the part that runs operations. */
  #playhead = { time: 0, way: 0, left: 0 };
  /** Where `#travel` goes to. */
  #goal = 0;
  /** How far it is from the key that `#keyOf` last found to the next. */
  #share = 0;
  #anchorPoints = new Float64Array(4);

  /** @param {MeshData} data */
  constructor(data) {
    const surface = (this.#surface = new Surface(data));
    this.data = data;
    /** For each of a quad's four corners, x and y. Its triangles are 0 1 2 and 0 2 3. */
    this.positions = surface.positions;
    this.uvs = surface.uvs;
    /** Red, green, blue and straight alpha. */
    this.colors = surface.colors;
    /** @type {Batch<Texture>[]} */
    this.batches = surface.batches;
    this.#live = data.program?.player(surface);
    this.#clip = data.clips[0];
    this.#start(this.#clip);
  }

  /** @returns {Clip & { name: Names['clip'] }} */
  get clip() {
    return this.#clip;
  }

  get controls() {
    return this.data.controls;
  }

  /** Seconds into the clip. A live one's never come round. @returns {number} */
  get time() {
    return this.#clip.isLive ? this.#live.time : this.#time;
  }

  /** From 0 to 1. Setting it pauses, and the markers on the way are heard. */
  get progress() {
    return this.#time / this.#clip.duration || 0;
  }

  set progress(share) {
    this.#refuseLive();
    this.paused = true;
    this.finished = false;
    this.#goal = Math.min(Math.max(share || 0, 0), 1) * this.#clip.duration;
    this.#travel();
  }

  /**
   * Sets a control. Changes apply together, when the player is next updated or read.
   * @template {ControlName<Names>} Name
   * @param {Name} name
   * @param {Names['controls'][Name]} value
   */
  set(name, value) {
    this.#input(name).set(value);
  }

  /** Fires a trigger. @param {Names['trigger']} name */
  fire(name) {
    this.#input(name).fire();
  }

  /**
   * The current state of the `states` node with this id, if that is part of the clip.
   * @template {MachineName<Names>} Machine
   * @param {Machine} node
   * @returns {Names['states'][Machine] | undefined}
   */
  state(node) {
    if (!this.#live) throw new Error(`the mesh has no machine ${node}`);
    return this.#live.state(node);
  }

  /**
   * Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
   * @param {Names['clip']} name
   */
  play(name) {
    this.#start(this.data.clip(name));
    this.#queue.length = 0;
    this.paused = false;
  }

  /** Plays a clip once those before it have ended or, if they loop, come round. @param {Names['clip']} name */
  queue(name) {
    this.#queue.push(this.data.clip(name));
    this.finished = false;
  }

  /** Jumps to an instant, and no marker is heard. @param {number} seconds */
  seek(seconds) {
    this.#refuseLive();
    this.#jump(seconds);
  }

  /** @param {number} seconds */
  #jump(seconds) {
    const { duration, loopStart } = this.#clip;
    const wraps = this.loop && seconds > duration && duration > loopStart;
    const local = wraps ? loopStart + ((seconds - loopStart) % (duration - loopStart)) : seconds;
    this.#time = Math.min(Math.max(local || 0, 0), duration);
    this.#isFresh = this.#hasWrapped = this.finished = false;
    this.#jumps++;
  }

  /** @param {number} seconds */
  update(seconds) {
    let left = seconds * this.speed;
    if (this.paused || (left === 0 && !this.#clip.isLive) || !Number.isFinite(left)) return;
    const isForward = left >= 0;
    for (;;) {
      if (this.#clip.isLive) {
        const way = this.#queue.length ? Math.min(left, this.#live.measure(this.#playhead).left) : left;
        this.#playhead.way = way;
        if (!this.#live.advance(this.#playhead, this)) return;
        this.finished = this.#live.measure(this.#playhead).left === 0 && !this.#queue.length;
        if (way === left || this.paused) return;
        this.#start(/** @type {Clip} */ (this.#queue.shift()), true);
        left -= way;
        continue;
      }
      const { duration, loopStart } = this.#clip;
      const from = this.#time;
      const wraps = this.loop && duration > loopStart && (isForward || from >= loopStart);
      const edge = isForward ? duration : wraps ? loopStart : 0;
      const to = isForward ? Math.min(from + left, edge) : Math.max(from + left, edge);
      this.finished = false;
      this.#goal = to;
      if (!this.#travel() || to !== edge) return;
      left = isForward ? Math.max(left - (to - from), 0) : Math.min(left - (to - from), 0);
      const next = this.#queue.shift();
      if (next) {
        this.#start(next, isForward);
      } else if (wraps && this.loop) {
        this.#time = isForward ? loopStart : duration;
        this.#isFresh = !this.#hasWrapped;
        this.#hasWrapped = true;
      } else {
        this.finished = true;
        return;
      }
    }
  }

  /**
   * Shows a texture in place of a slot's own picture, or with none that picture again.
   * @param {Names['slot']} slot
   * @param {Texture} [texture]
   * @param {Area} [area] The part to show, in shares of the texture.
   */
  replace(slot, texture, area = { x: 0, y: 0, width: 1, height: 1 }) {
    if (!this.data.slots.has(slot)) throw new Error(`the mesh has no slot ${slot}`);
    this.#surface.poseCount++;
    if (texture) this.#surface.replaced.set(slot, { texture, area });
    else this.#surface.replaced.delete(slot);
  }

  /**
   * An anchor now, if it shows. The next call reuses the object.
   * @param {Names['anchor'] | `${Names['anchor']}#${number}`} name `hand#2` is the second `hand`.
   * @returns {Readonly<Anchor> | undefined}
   */
  anchor(name) {
    const found = this.#anchor;
    this.#playhead.time = this.#time;
    const points = this.#hasOperations ? this.#live.anchor(name, this.#playhead) : this.#findAnchor(name);
    if (!points) return undefined;
    found.x = points[0];
    found.y = points[1];
    found.rotation = Math.atan2(points[3] - points[1], points[2] - points[0]);
    return found;
  }

  /** Fills `positions`, `uvs`, `colors` and `batches` with what shows now. */
  pose() {
    const { tracks } = this.#clip;
    const surface = this.#surface;
    surface.batchCount = 0;
    surface.poseCount++;
    this.#playhead.time = this.#time;
    if (this.#hasOperations) this.#live.pose(this.#playhead);
    for (let index = 0, quads = 0; index < tracks.length; index++) {
      const { blend, keys } = tracks[index];
      const key = this.#keyOf(keys);
      const skin = key < 0 ? undefined : surface.skinOf(tracks[index], keys[key + IMAGE]);
      if (!skin) continue;
      this.#write(keys, key, skin.area, quads);
      surface.batch(skin.texture, blend, quads).count += keys[key + QUADS];
      quads += keys[key + QUADS];
    }
    this.batchCount = surface.batchCount;
  }

  /** @param {string} name */
  #input(name) {
    if (!this.#live) throw new Error(`the mesh has no control ${name}`);
    return this.#live.input(name);
  }

  #refuseLive() {
    if (this.#clip.isLive) throw new Error(`the clip ${this.#clip.name} is live, and cannot be sought`);
  }

  /** @param {Clip} clip */
  #start(clip, isForward = this.speed >= 0) {
    this.#clip = clip;
    this.loop = clip.loops;
    this.#hasOperations = this.#live?.start(clip) ?? false;
    this.#jump(isForward ? 0 : clip.duration);
    this.#isFresh = true;
  }

  /** Moves on to the goal and tells of each marker. It returns false if a handler has paused or jumped. */
  #travel() {
    let to = this.#goal;
    const { markers } = this.#clip;
    const from = this.#time;
    const isFresh = this.#isFresh;
    const wasPaused = this.paused;
    const jumps = ++this.#jumps;
    this.#isFresh = false;
    this.#hasWrapped &&= to === from;
    for (let step = 0, isBackward = to < from; step < markers.length; step++) {
      const { seconds, name } = markers[isBackward ? markers.length - 1 - step : step];
      if (seconds < Math.min(from, to) || seconds > Math.max(from, to) || (seconds === from && !isFresh)) continue;
      this.#time = seconds;
      this.onMarker?.(name);
      if (jumps !== this.#jumps) return false;
      if (this.paused && !wasPaused) to = seconds;
    }
    this.#time = to;
    return this.paused === wasPaused;
  }

  /** Where the key that shows starts, or -1 if the track shows nothing. @param {Float64Array} keys */
  #keyOf(keys) {
    let low = 0;
    for (let high = keys.length / KEY_SIZE; low < high; ) {
      const middle = (low + high) >> 1;
      if (keys[middle * KEY_SIZE + SECONDS] <= this.#time) low = middle + 1;
      else high = middle;
    }
    const key = (low - 1) * KEY_SIZE;
    if (low === 0 || keys[key + QUADS] === 0) return -1;
    const start = keys[key + SECONDS];
    this.#share = keys[key + MOVES] ? (this.#time - start) / (keys[key + KEY_SIZE + SECONDS] - start) : 0;
    return key;
  }

  /** The x and y of an anchor's track, and those of a point in its direction. @param {string} name */
  #findAnchor(name) {
    const { tracks } = this.#clip;
    const { points } = this.data;
    for (let index = 0; index < tracks.length; index++) {
      const { anchor, keys } = tracks[index];
      const key = anchor === name ? this.#keyOf(keys) : -1;
      if (key < 0) continue;
      for (let at = 0; at < 4; at++) {
        const from = points[2 * keys[key + CORNERS] + at];
        const to = points[2 * keys[key + KEY_SIZE * keys[key + MOVES] + CORNERS] + at];
        this.#anchorPoints[at] = from + (to - from) * this.#share;
      }
      return this.#anchorPoints;
    }
  }

  /** @param {Float64Array} keys @param {number} key @param {Area} area @param {number} firstQuad */
  #write(keys, key, area, firstQuad) {
    const { points, colors } = this.data;
    const next = key + KEY_SIZE * keys[key + MOVES];
    const share = this.#share;
    for (let index = 0; index < 8 * keys[key + QUADS]; index++) {
      const corner = points[2 * keys[key + CORNERS] + index];
      const from = points[2 * keys[key + UVS] + index];
      const uv = from + (points[2 * keys[next + UVS] + index] - from) * share;
      this.positions[8 * firstQuad + index] = corner + (points[2 * keys[next + CORNERS] + index] - corner) * share;
      this.uvs[8 * firstQuad + index] = index % 2 ? area.y + uv * area.height : area.x + uv * area.width;
    }
    for (let index = 0; index < 16 * keys[key + QUADS]; index++) {
      const from = colors[4 * keys[key + COLORS] + index];
      this.colors[16 * firstQuad + index] = from + (colors[4 * keys[next + COLORS] + index] - from) * share;
    }
  }
}
