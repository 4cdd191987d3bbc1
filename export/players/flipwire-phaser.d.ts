import * as Phaser from 'phaser';
import { MeshPlayer } from './flipwire-mesh.js';
import type { AnyNames, ControlName, HandlerOf, MachineName } from './flipwire-mesh.js';
/**
 * Call it in `preload`. The atlas is loaded as the texture `key`.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {string} url Of the `.flipmesh` file.
 */
export declare function loadMesh(scene: Phaser.Scene, key: string, url: string, atlasUrl?: string): void;
/**
 * It adds itself to the scene, with its pivot at (x, y), and `player` plays its clips. It emits `marker` with a name,
 * and `state` with a machine and the state that it has entered.
 * @template {AnyNames} [Names=AnyNames]
 */
export declare class FlipwireMesh<Names extends AnyNames = AnyNames> extends Phaser.GameObjects.Extern {
    /** @type {MeshPlayer<Phaser.Textures.TextureSource, Names>} */
    player: MeshPlayer<Phaser.Textures.TextureSource, Names>;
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
     * Sets a control.
     * @template {ControlName<Names>} Name
     * @param {Name} name
     * @param {Names['controls'][Name]} value
     */
    set<Name extends ControlName<Names>>(name: Name, value: Names['controls'][Name]): this;
    /** Fires a trigger. @param {Names['trigger']} name */
    fire(name: Names['trigger']): this;
    /**
     * The current state of the `states` node with this id, if that is part of the clip.
     * @template {MachineName<Names>} Machine
     * @param {Machine} machine
     */
    stateOf<Machine extends MachineName<Names>>(machine: Machine): Names["states"][Machine] | undefined;
    /**
     * As the engine's own, with the types of the mesh's events.
     * @template {string | symbol} Event
     * @param {Event} event
     * @param {HandlerOf<Names, Event, Function>} handler
     * @param {unknown} [context]
     * @returns {this}
     */
    on<Event extends string | symbol>(event: Event, handler: HandlerOf<Names, Event, Function>, context?: unknown): this;
    /**
     * As the engine's own, with the types of the mesh's events.
     * @template {string | symbol} Event
     * @param {Event} event
     * @param {HandlerOf<Names, Event, Function>} handler
     * @param {unknown} [context]
     * @returns {this}
     */
    once<Event extends string | symbol>(event: Event, handler: HandlerOf<Names, Event, Function>, context?: unknown): this;
    /**
     * Shows a texture, or one frame of it, in a slot. With no key the slot shows its own picture again.
     * @param {Names['slot']} slot
     * @param {string} [key]
     * @param {string | number} [frameName]
     */
    replace(slot: Names['slot'], key?: string, frameName?: string | number): void;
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
