import { Buffer, Container, Geometry, Mesh, Shader, Texture } from 'pixi.js';
import { MeshData, MeshPlayer } from './flipwire-mesh.js';
import type { AnyNames, ControlName, HandlerOf, MachineName } from './flipwire-mesh.js';
export type MeshAsset = {
    data: MeshData;
    atlas: Texture;
};
export type Part = {
    mesh: Mesh<Geometry, Shader>;
    shader: Shader;
    indices: Buffer;
    first: number;
    count: number;
};
export type UsualEvents = import('pixi.js').ContainerEvents<Container> & Record<(string & {}) | (symbol & {}), any>;
export type UsualHandler<Event extends keyof UsualEvents> = import('pixi.js').EventEmitter.EventListener<UsualEvents, Event>;
/**
 * @param {string} url Of the `.flipmesh` file.
 * @returns {Promise<MeshAsset>}
 */
export declare function loadMesh(url: string, atlasUrl?: string): Promise<MeshAsset>;
/**
 * Its position is the pivot. `player` plays its clips, and the shared ticker moves it on unless `autoUpdate` is off. It
 * emits `marker` with a name, and `state` with a machine and the state that it has entered.
 * @template {AnyNames} [Names=AnyNames]
 */
export declare class FlipwireMesh<Names extends AnyNames = AnyNames> extends Container {
    #private;
    /** @type {MeshPlayer<Texture, Names>} */
    player: MeshPlayer<Texture, Names>;
    onRender: () => void;
    /** @param {MeshAsset} asset */
    constructor({ data, atlas }: MeshAsset, { autoUpdate }?: {
        autoUpdate?: boolean | undefined;
    });
    /** @param {{ deltaMS: number }} ticker */
    update({ deltaMS }: {
        deltaMS: number;
    }): void;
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
     * @template {keyof UsualEvents} Event
     * @param {Event} event
     * @param {HandlerOf<Names, Event, UsualHandler<Event>>} handler
     * @param {unknown} [context]
     * @returns {this}
     */
    on<Event extends keyof UsualEvents>(event: Event, handler: HandlerOf<Names, Event, UsualHandler<Event>>, context?: unknown): this;
    /**
     * As the engine's own, with the types of the mesh's events.
     * @template {keyof UsualEvents} Event
     * @param {Event} event
     * @param {HandlerOf<Names, Event, UsualHandler<Event>>} handler
     * @param {unknown} [context]
     * @returns {this}
     */
    once<Event extends keyof UsualEvents>(event: Event, handler: HandlerOf<Names, Event, UsualHandler<Event>>, context?: unknown): this;
    /**
     * Shows a texture in a slot, or with none the slot's own picture again.
     * @param {Names['slot']} slot
     * @param {Texture} [texture]
     */
    replace(slot: Names['slot'], texture?: Texture): void;
    /** @param {import('pixi.js').DestroyOptions} [options] */
    destroy(options?: import('pixi.js').DestroyOptions): void;
}
