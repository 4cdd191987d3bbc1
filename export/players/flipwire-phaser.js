// A Flipwire mesh as a game object of Phaser 4.3 or later, under WebGL. Each export rewrites this file.
import * as Phaser from 'phaser';

import { MeshData, MeshPlayer, atlasUrlOf } from './flipwire-mesh.js';
/** @import { AnyNames, ControlName, HandlerOf, MachineName } from './flipwire-mesh.js' */

const { NORMAL, ADD, MULTIPLY, SCREEN } = Phaser.BlendModes;
const BLEND_MODES = { normal: NORMAL, add: ADD, multiply: MULTIPLY, screen: SCREEN };
const RENDER_OPTIONS = { multiTexturing: true };

/**
 * Call it in `preload`. The atlas is loaded as the texture `key`.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {string} url Of the `.flipmesh` file.
 */
export function loadMesh(scene, key, url, atlasUrl = atlasUrlOf(url)) {
  const file = new Phaser.Loader.FileTypes.BinaryFile(scene.load, key, url);
  file.onProcess = () => {
    MeshData.parse(file.xhrLoader?.response).then(
      (data) => {
        file.data = data;
        file.onProcessComplete();
      },
      (error) => {
        console.error(`${url}: ${error.message}`);
        file.onProcessError();
      },
    );
  };
  scene.load.image(key, atlasUrl).addFile(file);
}

/**
 * It adds itself to the scene, with its pivot at (x, y), and `player` plays its clips. It emits `marker` with a name,
 * and `state` with a machine and the state that it has entered.
 * @template {AnyNames} [Names=AnyNames]
 */
export class FlipwireMesh extends Phaser.GameObjects.Extern {
  /**
   * @param {Phaser.Scene} scene
   * @param {number} x
   * @param {number} y
   * @param {string} key As given to `loadMesh`.
   */
  constructor(scene, x, y, key) {
    super(scene);
    if (!scene.cache.binary.has(key)) throw new Error(`the mesh ${key} has not been loaded`);
    /** @type {MeshPlayer<Phaser.Textures.TextureSource, Names>} */
    this.player = new MeshPlayer(scene.cache.binary.get(key));
    this.player.onMarker = (name) => this.emit('marker', name);
    this.player.onState = (machine, state) => this.emit('state', machine, state);
    /** @private */
    this.atlas = scene.textures.get(key).source[0];
    if (this.player.data.pixelArt) this.atlas.setFilter(Phaser.Textures.FilterMode.NEAREST);
    // `setInteractive` takes its area from these.
    const { area } = this.player.clip;
    this.setSize(area.width, area.height).setDisplayOrigin(-area.x, -area.y);
    this.once(Phaser.GameObjects.Events.DESTROY, () => (this.player.paused = true));
    scene.add.existing(this.setPosition(x, y));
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
   * @template {string | symbol} Event
   * @param {Event} event
   * @param {HandlerOf<Names, Event, Function>} handler
   * @param {unknown} [context]
   * @returns {this}
   */
  on(event, handler, context) {
    return super.on(event, handler, context);
  }

  /**
   * As the engine's own, with the types of the mesh's events.
   * @template {string | symbol} Event
   * @param {Event} event
   * @param {HandlerOf<Names, Event, Function>} handler
   * @param {unknown} [context]
   * @returns {this}
   */
  once(event, handler, context) {
    return super.once(event, handler, context);
  }

  /**
   * Shows a texture, or one frame of it, in a slot. With no key the slot shows its own picture again.
   * @param {Names['slot']} slot
   * @param {string} [key]
   * @param {string | number} [frameName]
   */
  replace(slot, key, frameName) {
    if (key === undefined) return this.player.replace(slot);
    const { source, u0, v0, u1, v1, trimmed, rotated } = this.scene.textures.get(key).get(frameName);
    if (trimmed || rotated) throw new Error('a slot needs a frame that is neither trimmed nor rotated');
    this.player.replace(slot, source, { x: u0, y: 1 - v0, width: u1 - u0, height: v0 - v1 });
  }

  /** @param {number} [_time] @param {number} [delta] */
  preUpdate(_time, delta = 0) {
    this.player.update(delta / 1000);
  }

  /**
   * @private
   * @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer
   * @param {FlipwireMesh} mesh Phaser calls this with no `this`.
   * @param {Phaser.Renderer.WebGL.DrawingContext} context
   * @param {Phaser.GameObjects.Components.TransformMatrix} parent
   */
  renderWebGL(renderer, mesh, context, parent) {
    const { player } = mesh;
    const camera = /** @type {Phaser.Cameras.Scene2D.Camera} */ (context.camera);
    const { calc } = Phaser.GameObjects.GetCalcMatrix(mesh, camera, parent, !context.useCanvas);
    const batcher = /** @type {Batcher} */ (renderer.renderNodes.getNode('BatchHandlerQuad'));
    camera.addToRenderList(mesh);
    player.pose();
    for (let index = 0; index < player.batchCount; index++) {
      const { texture = mesh.atlas, blend, first, count } = player.batches[index];
      const own = blend === 'normal' ? context : context.getClone();
      if (own !== context) {
        own.setBlendMode(BLEND_MODES[blend]);
        own.use();
      }
      for (let quad = first; quad < first + count; quad++) submit(batcher, own, texture, calc, mesh, 4 * quad);
      if (own !== context) own.release();
    }
  }
}

/** @typedef {Phaser.Renderer.WebGL.RenderNodes.BatchHandlerQuad} Batcher */

/**
 * Phaser takes the corners as a strip, which splits the quad along its first and last.
 * @param {Batcher} batcher
 * @param {Phaser.Renderer.WebGL.DrawingContext} context
 * @param {Phaser.Textures.TextureSource} texture
 * @param {Phaser.GameObjects.Components.TransformMatrix} matrix
 * @param {FlipwireMesh} mesh
 * @param {number} vertex The quad's first.
 */
function submit(batcher, context, texture, matrix, mesh, vertex) {
  const { positions: xy, uvs } = mesh.player;
  const a = 2 * vertex, b = a + 2, c = a + 4, d = a + 6;
  if (!texture.glTexture) return;
  batcher.batchWithUV(
    context, texture.glTexture,
    matrix.getX(xy[a], xy[a + 1]), matrix.getY(xy[a], xy[a + 1]),
    matrix.getX(xy[d], xy[d + 1]), matrix.getY(xy[d], xy[d + 1]),
    matrix.getX(xy[b], xy[b + 1]), matrix.getY(xy[b], xy[b + 1]),
    matrix.getX(xy[c], xy[c + 1]), matrix.getY(xy[c], xy[c + 1]),
    uvs[a], 1 - uvs[a + 1], uvs[d], 1 - uvs[d + 1], uvs[b], 1 - uvs[b + 1], uvs[c], 1 - uvs[c + 1],
    Phaser.TintModes.MULTIPLY,
    tint(mesh, vertex), tint(mesh, vertex + 3), tint(mesh, vertex + 1), tint(mesh, vertex + 2),
    RENDER_OPTIONS,
  );
}

/** @param {FlipwireMesh} mesh @param {number} vertex */
function tint({ player: { colors }, alphaTopLeft, tintTopLeft }, vertex) {
  let color = colors[4 * vertex + 3] * alphaTopLeft;
  for (let channel = 0; channel < 3; channel++) {
    color = (color << 8) | ((colors[4 * vertex + channel] * ((tintTopLeft >> (16 - 8 * channel)) & 255)) / 255);
  }
  return color;
}
