// Reads the program that a file of format 2 adds to its tracks.
import { MeshData } from '../flipwire-mesh.js';
import { Machine, Show, readMachine } from './machine.js';
import { Cues, Playhead } from './markers.js';
import { Chain, Integrate, Spring } from './memory.js';
import { Baked, Digits, Place, Stack } from './pictures.js';
import { LivePlayer } from './player.js';
import { Adjust, Aim, Follow, Joint, Overlay, Reach } from './poses.js';
import { Puppet } from './puppet.js';
import { Ribbon } from './ribbon.js';
import { Slice } from './slice.js';
import { Calculate, Choose, Constant, Gather, Keys, Mix, ReadControl, Seek } from './values.js';

/** By their codes. */
const OPERATIONS = [
  Constant, Keys, ReadControl, Calculate, Gather, Mix, Choose, Seek, Machine, Show, Spring, Integrate, Chain, Follow,
  Aim, Adjust, Overlay, Reach, Joint, Baked, Stack, Place, Digits, Slice, Ribbon, Puppet, Cues, Playhead,
];
/** @type {import('../flipwire-mesh.js').Control['type'][]} */
const CONTROL_TYPES = ['number', 'toggle', 'trigger', 'vec2', 'color'];
const TICKS_A_SECOND = 600;

/** @typedef {{ picture: number, cues: number, intro: number, period: number }} Root A clip's operations, and its length. */

/** The numbers of a program, in order. */
class Numbers {
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  next() {
    let whole = 0;
    for (let byte = 128, scale = 1; byte >= 128; scale *= 128) {
      byte = this.view.getUint8(this.#at++);
      whole += (byte & 127) * scale;
    }
    if (whole === 1) return this.view.getFloat64((this.#at += 8) - 8, true);
    return whole % 2 ? (1 - whole) / 2 : whole / 2;
  }

  /** @template T @param {(index: number) => T} item */
  list(item) {
    const count = this.next();
    if (!(count <= this.view.byteLength - this.#at)) throw new RangeError('a list runs past the end');
    return Array.from({ length: count }, (_, index) => item(index));
  }

  array() {
    return Float64Array.from(this.list(() => this.next()));
  }
}

export class Program {
  /** @type {Map<string, { name: string, repeat: number }>} */
  #anchors = new Map();
  /** The run whose values lie in the scratch arrays. @type {import('./run.js').Run | undefined} */
  owner = undefined;
  /** For each operation, its scratch arrays. @type {Float64Array[][]} */
  #scratches = [];
  /** Those of the operation that is being made, and how many of them it has taken. */
  #making = { arrays: /** @type {Float64Array[]} */ ([]), count: 0 };

  /** @param {Uint8Array} bytes @param {MeshData} data @param {string[]} names */
  constructor(bytes, data, names) {
    const numbers = new Numbers(bytes);
    this.data = data;
    this.scale = numbers.next();
    this.grid = numbers.next();
    this.names = numbers.list(() => names[numbers.next()]);
    this.controls = numbers.list(() => readControl(numbers, this.names));
    this.curves = numbers.list(() => readCurve(numbers));
    this.operations = numbers.list((index) => readOperation(numbers, index));
    const roots = numbers.list(() => ({ picture: numbers.next(), cues: numbers.next(), intro: numbers.next(), period: numbers.next() }));
    /** The clips of tracks that operations draw. */
    this.parts = data.clips.splice(roots.length);
    /** @type {Map<import('../flipwire-mesh.js').Clip, Root>} */
    this.roots = new Map(roots.flatMap((root, index) => (root.picture < 0 ? [] : [[data.clips[index], root]])));
    for (const [clip, { cues }] of this.roots) clip.isLive = cues >= 0;
    const plans = this.operations.filter(({ Kind }) => Kind === Machine).map(({ numbers }) => readMachine(numbers, this.names));
    this.machines = new Map(plans.filter(({ node }) => node).map(({ node, states }) => [node, states.map(({ name }) => name)]));
    this.anchorNames = new Set(this.parts.flatMap(({ tracks }) => tracks.map(({ anchor }) => anchor)));
  }

  /** @param {import('../flipwire-mesh.js').Surface} surface */
  player(surface) {
    return new LivePlayer(this, surface);
  }

  /** Makes the operations that a clip needs, each after its inputs. @param {import('./run.js').Run} run @param {Root} root */
  instantiate(run, { picture, cues }) {
    const needed = new Set([picture, cues]);
    for (const index of needed) this.operations[index]?.inputs.forEach((input) => needed.add(input));
    /** @type {import('./operation.js').Operation[]} */
    const made = [];
    this.operations.forEach(({ Kind, inputs, numbers }, index) => {
      this.#making = { arrays: (this.#scratches[index] ??= []), count: 0 };
      if (needed.has(index)) (made[index] = new Kind(run, inputs.map((input) => made[input]), numbers)).prepare();
    });
    return made;
  }

  /** An array for the operation that is being made. All players share it, so that a crowd stays in the cache. @param {number} length */
  scratch(length) {
    return (this.#making.arrays[this.#making.count++] ??= new Float64Array(length));
  }

  /** `tip#2` is the second `tip`, unless an anchor has that name of its own. @param {string} name */
  anchorNamed(name) {
    let anchor = this.#anchors.get(name);
    if (anchor) return anchor;
    const [, own, number] = (!this.anchorNames.has(name) && /^(.*)#([2-9]|[1-9]\d{1,4})$/s.exec(name)) || [name, name, 1];
    anchor = { name: own, repeat: 0 };
    for (let later = 2; later <= Number(number); later++) if (!this.anchorNames.has(`${own}#${later}`)) anchor.repeat++;
    this.#anchors.set(name, anchor);
    return anchor;
  }
}

/** @param {Numbers} numbers @param {string[]} names @returns {import('../flipwire-mesh.js').Control} */
function readControl(numbers, names) {
  const [name, type, preview] = [names[numbers.next()], CONTROL_TYPES[numbers.next()], names[numbers.next()]];
  const [min, max, start] = [numbers.next(), numbers.next(), [...numbers.array()]];
  return { name, type, preview, min, max, value: start.length > 1 ? start : type === 'toggle' ? start[0] === 1 : start[0] };
}

/** For each piece, its start in `times`, and in `pieces` its first value, its rise and its two bulges. @param {Numbers} numbers */
function readCurve(numbers) {
  const stepsInOne = numbers.next();
  const times = [0];
  let ticks = 0;
  let value = 0;
  const pieces = numbers.list(() => {
    times.push((ticks += numbers.next()) / TICKS_A_SECOND);
    const from = value + numbers.next();
    const rise = numbers.next();
    value = from + rise;
    return [from, rise, numbers.next(), numbers.next()].map((number) => number / stepsInOne);
  });
  return { times: Float64Array.from(times), pieces: Float64Array.from(pieces.flat()) };
}

/** @param {Numbers} numbers @param {number} index */
function readOperation(numbers, index) {
  const Kind = OPERATIONS[numbers.next()];
  const inputs = numbers.list(() => index - numbers.next());
  if (!Kind || inputs.some((input) => input < 0 || input >= index)) throw new RangeError('an operation is out of range');
  return { Kind, inputs, numbers: numbers.array() };
}

MeshData.Program = Program;
