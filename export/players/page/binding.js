// What a control's `preview` says should drive it. The rules are the editor's.
/** @import { Control, ControlValue } from '../flipwire-mesh.js' */

/**
 * @typedef {object} Binding
 * @property {'pointer' | 'hover' | 'press' | 'keys'} kind
 * @property {string[]} keys For a vec2 they are left, right, up and down.
 */

/** Each key's own name, and then the others that the editor and the browser have for it. */
const KEY_NAMES = [
  '← left arrowleft ⏴', '→ right arrowright ⏵', '↑ up arrowup ⏶', '↓ down arrowdown ⏷',
  'Space', 'Enter return numpadenter', 'Esc escape', 'Tab', 'Backspace', 'Insert help', 'Delete',
  'Home', 'End', 'PageUp', 'PageDown', 'Copy', 'Cut', 'Paste', 'BrowserBack', 'IntlBackslash',
  'ShiftLeft', 'ShiftRight', 'ControlLeft', 'ControlRight', 'AltLeft', 'AltRight',
  'SuperLeft metaleft osleft', 'SuperRight metaright osright',
  ': colon', ', comma numpadcomma', '- − minus numpadsubtract', '. period numpaddecimal', '+ plus numpadadd',
  '= equal equals numpadequal', '; semicolon', '\\ backslash', '/ slash numpaddivide', '| pipe', '? questionmark',
  '! exclamationmark', '[ openbracket bracketleft', '] closebracket bracketright', '{ opencurlybracket',
  '} closecurlybracket', '` backtick backquote grave', "' quote",
].map((names) => names.split(' '));

/** A key's own name, from any of its names. @param {string} name */
export function keyNamed(name) {
  const lower = name.toLowerCase();
  const plain = /^(?:key)?([a-z])$|^(?:digit|numpad)?(\d)$|^(f(?:[1-9]|[12]\d|3[0-5]))$/.exec(lower);
  if (plain) return (plain[1] ?? plain[2] ?? plain[3]).toUpperCase();
  return KEY_NAMES.find((names) => names.some((other) => other.toLowerCase() === lower))?.[0];
}

/** None if it has no `preview`, or one that does not suit it. @param {Control} control @returns {Binding | undefined} */
export function bindingOf({ type, preview }) {
  const words = preview.split(/\s+/).filter(Boolean);
  const only = words.length === 1 ? words[0] : undefined;
  const canBeHeld = type === 'toggle' || type === 'trigger' || type === 'number';
  if (only === 'pointer' && (type === 'vec2' || type === 'number')) return { kind: only, keys: [] };
  if ((only === 'hover' || only === 'press') && canBeHeld) return { kind: only, keys: [] };
  const suits = [false, canBeHeld, type === 'number', false, type === 'vec2'][words.length];
  const keys = words.flatMap((word) => keyNamed(word) ?? []);
  return suits && keys.length === words.length ? { kind: 'keys', keys } : undefined;
}

/**
 * What a control holds while each of its keys, or its hover or press, is held or not.
 * @param {Control} control
 * @param {boolean[]} held
 * @returns {ControlValue}
 */
export function valueWhile({ type, min, max, value }, held) {
  if (type === 'toggle' || type === 'trigger') return held[0];
  if (type === 'vec2') return [Number(held[1]) - Number(held[0]), Number(held[3]) - Number(held[2])];
  const [isLess, isMore] = held.length === 1 ? [false, held[0]] : held;
  if (isLess === isMore) return value;
  if (isMore) return Number.isFinite(max) ? max : 1;
  return Number.isFinite(min) ? min : -1;
}
