// A Flipwire mesh as a container of PixiJS 8, under WebGL. Each export rewrites this file.
import {
  Assets, Buffer, BufferUsage, Container, Geometry, Matrix, Mesh, Shader, Texture, Ticker,
  colorBitGl, compileHighShaderGlProgram, localUniformBitGl, roundPixelsBitGl, textureBitGl,
} from 'pixi.js';

import { MeshData, MeshPlayer, atlasUrlOf } from './flipwire-mesh.js';

/** @typedef {{ data: MeshData, atlas: Texture }} MeshAsset */
/** @typedef {{ mesh: Mesh<Geometry, Shader>, shader: Shader, indices: Buffer, first: number, count: number }} Part */

const TRIANGLES = [0, 1, 2, 0, 2, 3];
/** @type {import('pixi.js').GlProgram | undefined} */
let glProgram;

/**
 * @param {string} url Of the `.flipmesh` file.
 * @returns {Promise<MeshAsset>}
 */
export async function loadMesh(url, atlasUrl = atlasUrlOf(url)) {
  const [data, atlas] = await Promise.all([MeshData.load(Assets.resolver.resolve(url).src ?? url), Assets.load(atlasUrl)]);
  atlas.source.scaleMode = data.pixelArt ? 'nearest' : 'linear';
  return { data, atlas };
}

/** Its position is the pivot. `player` controls it, and the shared ticker moves it on unless `autoUpdate` is off. */
export class FlipwireMesh extends Container {
  /** One for each batch. They share the vertices. @type {Part[]} */
  #parts = [];
  #atlas;
  #vertices;

  /** @param {MeshAsset} asset */
  constructor({ data, atlas }, { autoUpdate = true } = {}) {
    super();
    /** @type {MeshPlayer<Texture>} */
    this.player = new MeshPlayer(data);
    this.#atlas = atlas;
    this.#vertices = [this.player.positions, this.player.uvs, new Uint8Array(this.player.colors.buffer)].map(
      (numbers) => new Buffer({ data: numbers, usage: BufferUsage.VERTEX | BufferUsage.COPY_DST }),
    );
    this.onRender = () => this.#pose();
    if (autoUpdate) Ticker.shared.add(this.update, this);
    this.#pose();
  }

  /** @param {{ deltaMS: number }} ticker */
  update({ deltaMS }) {
    this.player.update(deltaMS / 1000);
  }

  /**
   * Shows a texture in a slot, or with none the slot's own picture again.
   * @param {string} slot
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
    for (const buffer of this.#vertices.splice(0)) buffer.destroy();
    super.destroy(options);
  }

  #pose() {
    const { player } = this;
    player.pose();
    for (const buffer of this.#vertices) buffer.update();
    for (let index = 0; index < Math.max(player.batchCount, this.#parts.length); index++) {
      const part = (this.#parts[index] ??= this.#part());
      part.mesh.visible = index < player.batchCount;
      if (!part.mesh.visible) continue;
      const { texture = this.#atlas, blend, first, count } = player.batches[index];
      part.shader.resources.uTexture = texture.source;
      part.mesh.blendMode = blend === 'normal' ? 'inherit' : blend;
      if (first === part.first && count === part.count) continue;
      // PixiJS draws every index, so those that are left over make empty triangles.
      const indices = part.indices.data.fill(0);
      for (let at = 0; at < 6 * count; at++) indices[at] = 4 * (first + Math.floor(at / 6)) + TRIANGLES[at % 6];
      part.indices.update();
      part.first = first;
      part.count = count;
    }
  }

  /** @returns {Part} */
  #part() {
    const bits = [colorBitGl, localUniformBitGl, textureBitGl, roundPixelsBitGl];
    glProgram ??= compileHighShaderGlProgram({ name: 'flipwire', bits });
    const textureUniforms = { uTextureMatrix: { type: 'mat3x3<f32>', value: new Matrix() } };
    const shader = new Shader({ glProgram, resources: { uTexture: Texture.EMPTY.source, textureUniforms } });
    const data = new Uint32Array(6 * this.player.data.mostQuads);
    const indices = new Buffer({ data, usage: BufferUsage.INDEX | BufferUsage.COPY_DST });
    const [positions, uvs, colors] = this.#vertices;
    const geometry = new Geometry({
      attributes: {
        aPosition: { buffer: positions, format: 'float32x2' },
        aUV: { buffer: uvs, format: 'float32x2' },
        aColor: { buffer: colors, format: 'unorm8x4' },
      },
      indexBuffer: indices,
    });
    return { mesh: this.addChildAt(new Mesh({ geometry, shader }), this.#parts.length), shader, indices, first: 0, count: 0 };
  }
}
