// The lists beside a live clip: its controls, its machines and its takes.
import { bindingOf } from './binding.js';
import { find, make } from './dom.js';
import { widgetFor } from './widgets.js';
/** @import { Control, MeshPlayer } from '../flipwire-mesh.js' */
/** @import { Interaction } from './interaction.js' */
/** @import { Session, Take } from './session.js' */

/** @typedef {{ element: HTMLElement, refresh: () => void }} Row */

const POINTER_HINTS = { pointer: 'move the pointer', hover: 'point at the picture', press: 'press the picture' };

/**
 * Returns the function that brings it up to date.
 * @param {MeshPlayer<never>} player
 * @param {Session} session
 * @param {Interaction} interaction
 * @param {Take[]} takes
 */
export function fillPanel(player, session, interaction, takes) {
  const sections = {
    '#controls': player.controls.map((control) => controlRow(control, player, session, interaction)),
    '#machines': Array.from(player.data.machines, ([machine, states]) => machineRow(machine, states, player)),
    '#takes': takes.map((take) => takeRow(take, session)),
  };
  find('#reset', HTMLElement).onclick = () => session.reset();
  for (const [id, rows] of Object.entries(sections)) find(id, HTMLElement).append(...rows.map(({ element }) => element));
  const rows = Object.values(sections).flat();
  return () => rows.forEach(({ refresh }) => refresh());
}

/**
 * @param {Control} control
 * @param {MeshPlayer<never>} player
 * @param {Session} session
 * @param {Interaction} interaction
 * @returns {Row}
 */
function controlRow(control, player, session, interaction) {
  const widget = widgetFor(control, session, player);
  const hint = hintFor(control, interaction);
  const title = make('div', { className: 'title' }, make('span', { className: 'name' }, control.name), hint.element);
  let shownValue = control.value;
  let shownClip = '';
  const refresh = () => {
    hint.refresh();
    const value = session.valueOf(control);
    // A pad stands for the clip's canvas.
    if (value !== shownValue || player.clip.name !== shownClip) widget.show(value);
    shownValue = value;
    shownClip = player.clip.name;
  };
  widget.show(shownValue);
  return { element: make('div', { className: 'row' }, title, ...widget.parts), refresh };
}

/** What drives a control. Its keys can be pressed on the screen too. @param {Control} control @param {Interaction} interaction */
function hintFor(control, interaction) {
  const binding = bindingOf(control);
  const element = make('span', { className: 'hint' });
  if (binding && binding.kind !== 'keys') element.append(POINTER_HINTS[binding.kind]);
  if (!binding && control.preview) element.append(`“${control.preview}” cannot drive it`);
  const caps = (binding?.keys ?? []).map((key) => {
    const cap = element.appendChild(make('kbd', {}, key));
    cap.onpointerdown = ({ pointerId }) => {
      cap.setPointerCapture(pointerId);
      interaction.holdKey(`pointer ${pointerId}`, key);
    };
    cap.onlostpointercapture = ({ pointerId }) => interaction.releaseKey(`pointer ${pointerId}`);
    return { cap, key };
  });
  return { element, refresh: () => caps.forEach(({ cap, key }) => cap.classList.toggle('held', interaction.isHeld(key))) };
}

/** @param {string} machine @param {string[]} states @param {MeshPlayer<never>} player @returns {Row} */
function machineRow(machine, states, player) {
  const items = states.map((state) => make('li', {}, state));
  const name = make('span', { className: 'name' }, machine);
  const element = make('div', { className: 'row' }, name, make('ul', { ariaLabel: machine }, ...items));
  const refresh = () => {
    const current = player.state(machine);
    element.hidden = current === undefined;
    items.forEach((item, index) => (item.ariaCurrent = `${states[index] === current}`));
  };
  return { element, refresh };
}

/** A second click hands the controls back. @param {Take} take @param {Session} session @returns {Row} */
function takeRow(take, session) {
  const length = make('span', { className: 'hint' }, `${take.duration.toFixed(2)} s`);
  const name = make('span', { className: 'name' }, take.name);
  const element = make('button', { className: 'row', ariaLabel: `Take ${take.name}` }, name, length);
  element.onclick = () => session.reset(session.take === take ? undefined : take);
  return { element, refresh: () => (element.ariaPressed = `${session.take === take}`) };
}
