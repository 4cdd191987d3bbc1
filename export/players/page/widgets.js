// A widget for each type of control.
import { bindingOf } from './binding.js';
import { make } from './dom.js';
/** @import { Area, Control, ControlValue, MeshPlayer } from '../flipwire-mesh.js' */
/** @import { Session } from './session.js' */

/** @typedef {{ parts: HTMLElement[], show: (value: ControlValue) => void }} Widget */

/** @param {Control} control @param {Session} session @param {MeshPlayer<never>} player @returns {Widget} */
export function widgetFor(control, session, player) {
  const makers = { number: slider, toggle: onOffSwitch, trigger: fireButton, vec2: pad, color: colorPicker };
  return makers[control.type](control, session, player);
}

/** @param {ControlValue} value */
const numbersIn = (value) => (typeof value === 'object' ? value : [Number(value)]);

/** @param {string} label @param {(number: number) => void} change */
function numberField(label, change) {
  const field = make('input', { type: 'number', step: 'any', ariaLabel: label });
  let shown = '';
  field.oninput = () => void (Number.isFinite(field.valueAsNumber) && change(field.valueAsNumber));
  field.onblur = () => (field.value = shown);
  field.onkeydown = (event) => void (event.key === 'Enter' && field.blur());
  /** @param {number} number */
  const show = (number) => {
    shown = `${Number(number.toFixed(3))}`;
    if (document.activeElement !== field) field.value = shown;
  };
  return { field, show };
}

/** With no limit, a number can be typed past the end of its slider. @param {Control} control @param {Session} session */
function slider(control, session) {
  const start = Number(control.value);
  const reach = Math.abs(start) || 1;
  const min = Number.isFinite(control.min) ? control.min : start - reach;
  const max = Number.isFinite(control.max) ? control.max : start + reach;
  const range = make('input', { type: 'range', min: `${min}`, max: `${max}`, step: 'any', ariaLabel: control.name });
  const typed = numberField(`Value of ${control.name}`, (number) => session.change(control, number));
  range.oninput = () => session.change(control, range.valueAsNumber);
  /** @param {ControlValue} value */
  const show = (value) => {
    range.valueAsNumber = Number(value);
    typed.show(Number(value));
  };
  return { parts: [typed.field, range], show };
}

/** @param {Control} control @param {Session} session */
function onOffSwitch(control, session) {
  const box = make('input', { type: 'checkbox', role: 'switch', ariaLabel: control.name });
  box.onchange = () => session.tap(control, box.checked);
  return { parts: [box], show: (/** @type {ControlValue} */ value) => (box.checked = Boolean(value)) };
}

/** It flashes at each firing, whatever has caused that. @param {Control} control @param {Session} session */
function fireButton(control, session) {
  const button = make('button', { ariaLabel: `Fire ${control.name}` }, 'Fire');
  button.onclick = () => session.tap(control, true);
  const flash = [{ background: 'var(--live)', color: 'black', offset: 0 }];
  return { parts: [button], show: (/** @type {ControlValue} */ count) => void (count && button.animate(flash, 400)) };
}

/** @param {Control} control @param {Session} session @param {MeshPlayer<never>} player @returns {Widget} */
function pad(control, session, player) {
  const knob = make('div', { className: 'knob' });
  const surface = make('div', { className: 'pad', role: 'img', ariaLabel: `Pad of ${control.name}` }, knob);
  const fields = ['x', 'y'].map((axis, index) =>
    numberField(`${axis} of ${control.name}`, (number) => {
      session.change(control, numbersIn(session.valueOf(control)).map((old, at) => (at === index ? number : old)));
    }),
  );
  const within = (/** @type {number} */ share) => Math.min(Math.max(share, 0), 1);
  /** @param {PointerEvent} event */
  const drag = (event) => {
    if (!surface.hasPointerCapture(event.pointerId)) return;
    const box = surface.getBoundingClientRect();
    const reach = reachOf(control, player);
    const steps = reach.width > 10 ? 1 : 100;
    const x = reach.x + reach.width * within((event.clientX - box.x) / box.width);
    const y = reach.y + reach.height * within((event.clientY - box.y) / box.height);
    session.change(control, [x, y].map((number) => Math.round(number * steps) / steps));
  };
  surface.onpointermove = drag;
  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    drag(event);
  };
  /** @param {ControlValue} value */
  const show = (value) => {
    const [x, y] = numbersIn(value);
    const reach = reachOf(control, player);
    knob.style.left = `${100 * within((x - reach.x) / reach.width)}%`;
    knob.style.top = `${100 * within((y - reach.y) / reach.height)}%`;
    fields[0].show(x);
    fields[1].show(y);
  };
  return { parts: [...fields.map(({ field }) => field), surface], show };
}

/**
 * What a pad stands for: a direction for keys, a factor for a point that starts as one, and else the canvas.
 * @param {Control} control
 * @param {MeshPlayer<never>} player
 * @returns {Area}
 */
function reachOf(control, { clip: { area }, data }) {
  const around = (/** @type {number} */ reach) => ({ x: -reach, y: -reach, width: 2 * reach, height: 2 * reach });
  const binding = bindingOf(control);
  const size = Math.hypot(...numbersIn(control.value));
  if (binding?.kind === 'keys') return around(1);
  if (!binding && size > 0 && size < 3) return around(Math.max(size, 2));
  const { scale } = data.program;
  return { x: area.x / scale, y: area.y / scale, width: area.width / scale, height: area.height / scale };
}

/** @param {Control} control @param {Session} session */
function colorPicker(control, session) {
  const picker = make('input', { type: 'color', ariaLabel: control.name });
  const alpha = make('input', { type: 'range', max: '1', step: 'any', ariaLabel: `Opacity of ${control.name}` });
  picker.oninput = alpha.oninput = () => {
    const channels = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255);
    session.change(control, [...channels, alpha.valueAsNumber]);
  };
  /** @param {ControlValue} value */
  const show = (value) => {
    const channels = numbersIn(value);
    const bytes = Uint8ClampedArray.from(channels.slice(0, 3), (share) => 255 * share);
    picker.value = `#${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    alpha.valueAsNumber = channels[3];
  };
  return { parts: [picker, alpha], show };
}
