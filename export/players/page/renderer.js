// Draws a player on the page's canvas, with WebGL.
/** @import { MeshPlayer } from '../flipwire-mesh.js' */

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

/** How many quads the last pose has. @param {MeshPlayer<never>} player */
export function quadCountOf({ batches, batchCount }) {
  return batchCount ? batches[batchCount - 1].first + batches[batchCount - 1].count : 0;
}

/**
 * Returns the function that draws the player's pose.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} atlas
 * @param {MeshPlayer<never>} player
 */
export function renderer(canvas, atlas, player) {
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
  const indices = new Uint32Array(6 * player.data.mostQuads).map((_, at) => corner(at));
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  const vertices = [player.positions, player.uvs, player.colors].map((numbers, location) => {
    const buffer = gl.createBuffer();
    const isColor = numbers === player.colors;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, isColor ? 4 : 2, isColor ? gl.UNSIGNED_BYTE : gl.FLOAT, isColor, 0, 0);
    return { buffer, numbers, perQuad: isColor ? 16 : 8 };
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
    const quads = quadCountOf(player);
    for (const { buffer, numbers, perQuad } of vertices) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, numbers.subarray(0, perQuad * quads), gl.STREAM_DRAW);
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
export function fit(canvas, room, { clip: { area }, data: { pixelArt } }) {
  const most = Math.min(room.clientWidth / area.width, room.clientHeight / area.height) * devicePixelRatio;
  const zoom = pixelArt && most > 1 ? Math.floor(most) : Math.min(most, 2 * devicePixelRatio);
  const density = pixelArt ? 1 : zoom;
  const [width, height] = [area.width, area.height].map((side) => Math.max(1, Math.round(side * density)));
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  canvas.style.width = `${(area.width * zoom) / devicePixelRatio}px`;
  canvas.style.imageRendering = pixelArt ? 'pixelated' : 'auto';
}
