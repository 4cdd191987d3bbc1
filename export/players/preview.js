// The script of a preview page: the controls, and a small WebGL renderer.
import { MeshData, MeshPlayer } from './flipwire-mesh.js';

const VERTEX_SHADER = `#version 300 es
  uniform vec4 area;
  layout(location = 0) in vec2 position;
  layout(location = 1) in vec2 corner_uv;
  layout(location = 2) in vec4 corner_color;
  out vec2 uv;
  out vec4 color;
  void main() {
    gl_Position = vec4(((position - area.xy) / area.zw - 0.5) * vec2(2, -2), 0, 1);
    uv = corner_uv;
    color = vec4(corner_color.rgb, 1) * corner_color.a;
  }`;
const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  uniform sampler2D atlas;
  in vec2 uv;
  in vec4 color;
  out vec4 result;
  void main() { result = texture(atlas, uv) * clamp(color, 0.0, 1.0); }`;

/** @type {<T extends Element>(selector: string, kind: new () => T) => T} */
const find = (selector, kind) => {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
};

/**
 * Returns the function that draws the player's pose.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} atlas
 * @param {MeshPlayer<never>} player
 */
function renderer(canvas, atlas, player) {
  const gl = canvas.getContext('webgl2', { antialias: !player.data.pixelArt });
  if (!gl) throw new Error('this browser has no WebGL 2');
  if (Math.max(atlas.naturalWidth, atlas.naturalHeight) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) {
    throw new Error('the atlas is too large for this device');
  }
  const program = gl.createProgram();
  for (const [kind, source] of new Map([[+gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, atlas);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, filter, player.data.pixelArt ? gl.NEAREST : gl.LINEAR);
  }
  const corner = (/** @type {number} */ at) => 4 * Math.floor(at / 6) + [0, 1, 2, 0, 2, 3][at % 6];
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(6 * player.data.mostQuads).map((_, at) => corner(at)), gl.STATIC_DRAW);
  const vertices = [player.positions, player.uvs, player.colors].map((numbers, location) => {
    const [buffer, isColor] = [gl.createBuffer(), numbers === player.colors];
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, isColor ? 4 : 2, isColor ? gl.UNSIGNED_BYTE : gl.FLOAT, isColor, 0, 0);
    return { buffer, numbers };
  });
  gl.enable(gl.BLEND);
  const over = [gl.ONE, gl.ONE_MINUS_SRC_ALPHA];
  // Darkening alone would draw nothing where the canvas is clear.
  const multiply = [[gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA], [gl.ONE_MINUS_DST_ALPHA, gl.ONE]];
  const passes = { normal: [over], add: [[gl.ONE, gl.ONE]], screen: [[gl.ONE, gl.ONE_MINUS_SRC_COLOR]], multiply };

  return () => {
    const { x, y, width, height } = player.clip.area;
    player.pose();
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.uniform4f(gl.getUniformLocation(program, 'area'), x, y, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (const { buffer, numbers } of vertices) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STREAM_DRAW);
    }
    for (const { blend, first, count } of player.batches.slice(0, player.batchCount)) {
      for (const [source, behind] of passes[blend]) {
        gl.blendFunc(source, behind);
        gl.drawElements(gl.TRIANGLES, 6 * count, gl.UNSIGNED_INT, 24 * first);
      }
    }
  };
}

/**
 * Makes the canvas as large as fits. Pixel art grows only by whole numbers.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} room
 * @param {MeshPlayer<never>} player
 */
function fit(canvas, room, { clip: { area }, data: { pixelArt } }) {
  const most = Math.min(room.clientWidth / area.width, room.clientHeight / area.height) * devicePixelRatio;
  const zoom = pixelArt && most > 1 ? Math.floor(most) : Math.min(most, 2 * devicePixelRatio);
  const [width, height] = [area.width, area.height].map((side) => Math.max(1, Math.round(side * (pixelArt ? 1 : zoom))));
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  canvas.style.width = `${(area.width * zoom) / devicePixelRatio}px`;
  canvas.style.imageRendering = pixelArt ? 'pixelated' : 'auto';
}

async function show() {
  const [canvas, room, atlas] = [find('canvas', HTMLCanvasElement), find('main', HTMLElement), find('#atlas', HTMLImageElement)];
  const [clip, speed] = ['#clip', '#speed'].map((id) => find(id, HTMLSelectElement));
  const [scrub, loop] = ['#scrub', '#loop'].map((id) => find(id, HTMLInputElement));
  const [play, time, marker, ticks, file] = ['#play', '#time', '#marker', '#markers', '#data'].map((id) => find(id, HTMLElement));
  const bytes = Uint8Array.from(atob(file.textContent), (letter) => letter.charCodeAt(0));
  const [data] = await Promise.all([MeshData.parse(bytes.buffer), atlas.decode()]);
  /** @type {MeshPlayer<never>} */
  const player = new MeshPlayer(data);
  const draw = renderer(canvas, atlas, player);

  const start = () => {
    player.play(clip.value);
    ticks.replaceChildren(...player.clip.markers.map(({ seconds, name }) => new Option(name, `${seconds / player.clip.duration}`)));
  };
  const toggle = () => (player.finished ? start() : (player.paused = !player.paused));
  clip.append(...data.clips.map(({ name }) => new Option(name, name)));
  clip.hidden = data.clips.length < 2;
  clip.onchange = start;
  play.onclick = canvas.onclick = toggle;
  scrub.oninput = () => (player.progress = scrub.valueAsNumber);
  document.onkeydown = (event) => {
    if (event.target !== document.body && event.target !== scrub) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) player.progress += step / 60 / player.clip.duration;
    if (event.key === ' ') toggle();
    if (step || event.key === ' ') event.preventDefault();
  };
  player.onMarker = (name) => {
    marker.textContent = `◆ ${name}`;
    marker.animate({ opacity: [1, 1, 0] }, 1200);
  };

  let last = 0;
  /** @param {number} now */
  const frame = (now) => {
    Object.assign(player, { speed: Number(speed.value), loop: loop.checked });
    player.update(last && Math.min(now - last, 250) / 1000);
    last = now;
    fit(canvas, room, player);
    draw();
    scrub.valueAsNumber = player.progress;
    time.textContent = `${player.time.toFixed(2)} / ${player.clip.duration.toFixed(2)} s`;
    const action = player.paused || player.finished ? 'Play' : 'Pause';
    if (play.textContent !== action) play.textContent = action;
    requestAnimationFrame(frame);
  };
  start();
  requestAnimationFrame(frame);
}

show().catch((error) => (find('main', HTMLElement).textContent = `This cannot be played: ${error.message}.`));
