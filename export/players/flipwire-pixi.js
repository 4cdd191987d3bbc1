// A Flipwire mesh as a container of PixiJS 8, under WebGL. Each export rewrites this file.
import {
  Assets, Buffer, BufferUsage, Container, Geometry, Matrix, Mesh, Shader, Texture, Ticker,
  colorBitGl, compileHighShaderGlProgram, localUniformBitGl, roundPixelsBitGl, textureBitGl,
} from 'pixi.js';

import { MeshData, MeshPlayer, atlasUrlOf } from './flipwire-mesh.js';
/** @import { AnyNames, ControlName, HandlerOf, MachineName } from './flipwire-mesh.js' */

/** @typedef {{ data: MeshData, atlas: Texture }} MeshAsset */
/** @typedef {{ mesh: Mesh<Geometry, Shader>, shader: Shader, indices: Buffer, first: number, count: number }} Part */
/** @typedef {import('pixi.js').ContainerEvents<Container> & Record<(string & {}) | (symbol & {}), any>} UsualEvents */
/**
 * @template {keyof UsualEvents} Event
 * @typedef {import('pixi.js').EventEmitter.EventListener<UsualEvents, Event>} UsualHandler
 */

const TRIANGLES = [0, 1, 2, 0, 2, 3];
/** @type {import('pixi.js').GlProgram | undefined} */
let glProgram;
/** The indices of quads in a row. Each batch draws a stretch of them. */
let quadIndices = new Uint32Array(0);

/** @param {number} first @param {number} count */
function indicesOf(first, count) {
  const end = 6 * (first + count);
  if (end > quadIndices.length) {
    quadIndices = new Uint32Array(2 * end).map((_, at) => 4 * Math.floor(at / 6) + TRIANGLES[at % 6]);
  }
  return quadIndices.subarray(6 * first, end);
}

/**
 * @param {string} url Of the `.flipmesh` file.
 * @returns {Promise<MeshAsset>}
 */
export async function loadMesh(url, atlasUrl = atlasUrlOf(url)) {
  const [data, atlas] = await Promise.all([MeshData.load(Assets.resolver.resolve(url).src ?? url), Assets.load(atlasUrl)]);
  atlas.source.scaleMode = data.pixelArt ? 'nearest' : 'linear';
  return { data, atlas };
}

/**
 * Its position is the pivot. `player` plays its clips, and the shared ticker moves it on unless `autoUpdate` is off. It
 * emits `marker` with a name, and `state` with a machine and the state that it has entered.
 * @template {AnyNames} [Names=AnyNames]
 */
export class FlipwireMesh extends Container {
  /** One for each batch. They share the vertices. @type {Part[]} */
  #parts = [];
  #atlas;
  /** Each holds as much of one of the player's arrays as is in use. */
  #vertices;

  /** @param {MeshAsset} asset */
  constructor({ data, atlas }, { autoUpdate = true } = {}) {
    super();
    /** @type {MeshPlayer<Texture, Names>} */
    this.player = new MeshPlayer(data);
    this.player.onMarker = (name) => this.emit('marker', name);
    this.player.onState = (machine, state) => this.emit('state', machine, state);
    this.#atlas = atlas;
    const { positions, uvs, colors } = this.player;
    this.#vertices = [positions, uvs, new Uint8Array(colors.buffer)].map((numbers) => ({
      numbers,
      perQuad: numbers.length / data.mostQuads,
      buffer: new Buffer({ data: numbers, usage: BufferUsage.VERTEX | BufferUsage.COPY_DST, shrinkToFit: false }),
    }));
    this.onRender = () => this.#pose();
    if (autoUpdate) Ticker.shared.add(this.update, this);
    this.#pose();
    // That pose gave it a size, but was also its machines' first look, which must see what the game sets now.
    if (this.player.clip.isLive) this.player.play(this.player.clip.name);
  }

  /** @param {{ deltaMS: number }} ticker */
  update({ deltaMS }) {
    this.player.update(deltaMS / 1000);
  }

  /**
   * Sets a control.
   * @template {ControlName<Names>} Name
   * @param {Name} name
   * @param {Names['controls'][Name]} value
   */
  set(name, value) {
    this.player.set(name, value);
    return this;
  }

  /** Fires a trigger. @param {Names['trigger']} name */
  fire(name) {
    this.player.fire(name);
    return this;
  }

  /**
   * The current state of the `states` node with this id, if that is part of the clip.
   * @template {MachineName<Names>} Machine
   * @param {Machine} machine
   */
  stateOf(machine) {
    return this.player.state(machine);
  }

  /**
   * As the engine's own, with the types of the mesh's events.
   * @template {keyof UsualEvents} Event
   * @param {Event} event
   * @param {HandlerOf<Names, Event, UsualHandler<Event>>} handler
   * @param {unknown} [context]
   * @returns {this}
   */
  on(event, handler, context) {
    return super.on(event, /** @type {UsualHandler<Event>} */ (handler), context);
  }

  /**
   * As the engine's own, with the types of the mesh's events.
   * @template {keyof UsualEvents} Event
   * @param {Event} event
   * @param {HandlerOf<Names, Event, UsualHandler<Event>>} handler
   * @param {unknown} [context]
   * @returns {this}
   */
  once(event, handler, context) {
    return super.once(event, /** @type {UsualHandler<Event>} */ (handler), context);
  }

  /**
   * Shows a texture in a slot, or with none the slot's own picture again.
   * @param {Names['slot']} slot
   * @param {Texture} [texture]
   */
  replace(slot, texture) {
    if (!texture) return this.player.replace(slot);
    const isTrimmed = texture.frame.width !== texture.orig.width || texture.frame.height !== texture.orig.height;
    if (isTrimmed || texture.rotate) throw new Error('a slot needs a frame that is neither trimmed nor rotated');
    const { x0, y0, x2, y2 } = texture.uvs;
    this.player.replace(slot, texture, { x: x0, y: y0, width: x2 - x0, height: y2 - y0 });
  }

  /** @param {import('pixi.js').DestroyOptions} [options] */
  destroy(options) {
    this.player.paused = true;
    Ticker.shared.remove(this.update, this);
    for (const { mesh, shader } of this.#parts.splice(0)) {
      const { geometry } = mesh;
      for (const owned of [mesh, geometry, shader]) owned.destroy();
    }
    for (const { buffer } of this.#vertices.splice(0)) buffer.destroy();
    super.destroy(options);
  }

  #pose() {
    const { player } = this;
    player.pose();
    const last = player.batchCount ? player.batches[player.batchCount - 1] : undefined;
    if (last) this.#upload(last.first + last.count);
    for (let index = 0; index < Math.max(player.batchCount, this.#parts.length); index++) {
      const part = (this.#parts[index] ??= this.#part());
      part.mesh.visible = index < player.batchCount;
      if (!part.mesh.visible) continue;
      const { texture = this.#atlas, blend, first, count } = player.batches[index];
      part.shader.resources.uTexture = texture.source;
      part.mesh.blendMode = blend === 'normal' ? 'inherit' : blend;
      if (first === part.first && count === part.count) continue;
      part.indices.data = indicesOf(first, count);
      part.first = first;
      part.count = count;
    }
  }

  /** PixiJS sends, and finds bounds from, all of a buffer's data. @param {number} quads */
  #upload(quads) {
    for (const { numbers, perQuad, buffer } of this.#vertices) {
      if (buffer.data.length === perQuad * quads) buffer.update();
      else buffer.data = numbers.subarray(0, perQuad * quads);
    }
  }

  /** @returns {Part} */
  #part() {
    const bits = [colorBitGl, localUniformBitGl, textureBitGl, roundPixelsBitGl];
    glProgram ??= compileHighShaderGlProgram({ name: 'flipwire', bits });
    const textureUniforms = { uTextureMatrix: { type: 'mat3x3<f32>', value: new Matrix() } };
    const shader = new Shader({ glProgram, resources: { uTexture: Texture.EMPTY.source, textureUniforms } });
    const usage = BufferUsage.INDEX | BufferUsage.COPY_DST;
    const indices = new Buffer({ data: indicesOf(0, 0), usage, shrinkToFit: false });
    const [positions, uvs, colors] = this.#vertices.map(({ buffer }) => buffer);
    const geometry = new Geometry({
      attributes: {
        aPosition: { buffer: positions, format: 'float32x2' },
        aUV: { buffer: uvs, format: 'float32x2' },
        aColor: { buffer: colors, format: 'unorm8x4' },
      },
      indexBuffer: indices,
    });
    const mesh = this.addChildAt(new Mesh({ geometry, shader }), this.#parts.length);
    return { mesh, shader, indices, first: 0, count: 0 };
  }
}
