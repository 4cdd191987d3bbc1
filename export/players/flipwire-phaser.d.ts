import * as Phaser from 'phaser';
import { MeshPlayer } from './flipwire-mesh.js';
/**
 * Call it in `preload`. The atlas is loaded as the texture `key`.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {string} url Of the `.flipmesh` file.
 */
export declare function loadMesh(scene: Phaser.Scene, key: string, url: string, atlasUrl?: string): void;
/** It adds itself to the scene, with its pivot at (x, y). `player` controls it, and it emits `marker`. */
export declare class FlipwireMesh extends Phaser.GameObjects.Extern {
    /** @type {MeshPlayer<Phaser.Textures.TextureSource>} */
    player: MeshPlayer<Phaser.Textures.TextureSource>;
    /** @private */
    private atlas;
    /**
     * @param {Phaser.Scene} scene
     * @param {number} x
     * @param {number} y
     * @param {string} key As given to `loadMesh`.
     */
    constructor(scene: Phaser.Scene, x: number, y: number, key: string);
    /**
     * Shows a texture, or one frame of it, in a slot. With no key the slot shows its own picture again.
     * @param {string} slot
     * @param {string} [key]
     * @param {string | number} [frameName]
     */
    replace(slot: string, key?: string, frameName?: string | number): void;
    /** @param {number} [_time] @param {number} [delta] */
    preUpdate(_time?: number, delta?: number): void;
    /**
     * @private
     * @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer
     * @param {FlipwireMesh} mesh Phaser calls this with no `this`.
     * @param {Phaser.Renderer.WebGL.DrawingContext} context
     * @param {Phaser.GameObjects.Components.TransformMatrix} parent
     */
    private renderWebGL;
}
export type Batcher = Phaser.Renderer.WebGL.RenderNodes.BatchHandlerQuad;
