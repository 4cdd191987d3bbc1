export type Blend = 'normal' | 'add' | 'multiply' | 'screen';
export type Area = {
    x: number;
    y: number;
    width: number;
    height: number;
};
export type Anchor = {
    x: number;
    y: number;
    rotation: number;
};
export type Track = {
    blend: Blend;
    blendIndex: number;
    slot?: string;
    anchor?: string;
    insideSlots: string[];
    keys: Float64Array;
};
export type Clip = {
    name: string;
    /**
     * Seconds; of a loop, its intro and one period.
     */
    duration: number;
    loops: boolean;
    loopStart: number;
    /**
     * Whether it answers controls, and so only runs forwards.
     */
    isLive: boolean;
    /**
     * The canvas, in pixels from the pivot.
     */
    area: Area;
    markers: {
        seconds: number;
        name: string;
    }[];
    tracks: Track[];
};
export type ControlValue = number | boolean | readonly number[];
export type Control = {
    name: string;
    type: 'number' | 'toggle' | 'trigger' | 'vec2' | 'color';
    /**
     * Where it starts.
     */
    value: ControlValue;
    min: number;
    max: number;
    /**
     * What drives it in the editor.
     */
    preview: string;
};
export type AnyNames = {
    clip: string;
    marker: string;
    anchor: string;
    slot: string;
    trigger: string;
    controls: Record<string, ControlValue>;
    states: Record<string, string>;
};
export type ControlName<Names extends AnyNames> = keyof Names['controls'] & string;
export type MachineName<Names extends AnyNames> = keyof Names['states'] & string;
export type StateName<Names extends AnyNames> = Names['states'] extends Record<string, infer State extends string> ? State : never;
export type Handlers<Names extends AnyNames> = {
    marker(name: Names['marker']): void;
    state(machine: MachineName<Names>, state: StateName<Names>): void;
};
export type HandlerOf<Names extends AnyNames, Event, Usual> = Event extends keyof Handlers<Names> ? Handlers<Names>[Event] | (string extends Names['clip'] ? Usual : never) : Usual;
export type Listener = {
    onMarker?: (name: string) => void;
    onState?: (node: string, state: string) => void;
};
export type Batch<Texture> = {
    texture: Texture | undefined;
    blend: Blend;
    first: number;
    count: number;
};
/** @typedef {'normal' | 'add' | 'multiply' | 'screen'} Blend */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area */
/** @typedef {{ x: number, y: number, rotation: number }} Anchor Pixels from the pivot, and radians clockwise. */
/** @typedef {{ blend: Blend, blendIndex: number, slot?: string, anchor?: string, insideSlots: string[], keys: Float64Array }} Track */
/**
 * @typedef {object} Clip
 * @property {string} name
 * @property {number} duration Seconds; of a loop, its intro and one period.
 * @property {boolean} loops
 * @property {number} loopStart
 * @property {boolean} isLive Whether it answers controls, and so only runs forwards.
 * @property {Area} area The canvas, in pixels from the pivot.
 * @property {{ seconds: number, name: string }[]} markers
 * @property {Track[]} tracks
 */
/**
 * A vec2 is `[x, y]`, and a colour `[r, g, b, a]` from 0 to 1.
 * @typedef {number | boolean | readonly number[]} ControlValue
 */
/**
 * @typedef {object} Control
 * @property {string} name
 * @property {'number' | 'toggle' | 'trigger' | 'vec2' | 'color'} type
 * @property {ControlValue} value Where it starts.
 * @property {number} min
 * @property {number} max
 * @property {string} preview What drives it in the editor.
 */
/**
 * The names in a mesh. These allow any, and the `Names` in its `.flipmesh.d.ts` only its own.
 * @typedef {object} AnyNames
 * @property {string} clip
 * @property {string} marker
 * @property {string} anchor
 * @property {string} slot
 * @property {string} trigger
 * @property {Record<string, ControlValue>} controls
 * @property {Record<string, string>} states
 */
/** @template {AnyNames} Names @typedef {keyof Names['controls'] & string} ControlName */
/** @template {AnyNames} Names @typedef {keyof Names['states'] & string} MachineName */
/**
 * Of any machine.
 * @template {AnyNames} Names
 * @typedef {Names['states'] extends Record<string, infer State extends string> ? State : never} StateName
 */
/**
 * The handlers of a mesh's events. As they are methods, a mesh with its own names also passes for one with any.
 * @template {AnyNames} Names
 * @typedef {{
 *   marker(name: Names['marker']): void,
 *   state(machine: MachineName<Names>, state: StateName<Names>): void,
 * }} Handlers
 */
/**
 * What `on` takes for an event: one of the mesh's handlers, or else what the engine itself takes.
 * @template {AnyNames} Names
 * @template Event, Usual
 * @typedef {Event extends keyof Handlers<Names>
 *   ? Handlers<Names>[Event] | (string extends Names['clip'] ? Usual : never)
 *   : Usual} HandlerOf
 */
/** @typedef {{ onMarker?: (name: string) => void, onState?: (node: string, state: string) => void }} Listener */
/**
 * Quads that can be drawn in one call. Without a `texture`, they show the atlas.
 * @template Texture
 * @typedef {{ texture: Texture | undefined, blend: Blend, first: number, count: number }} Batch
 */
/** The atlas that lies beside a data file. @param {string} url */
export declare const atlasUrlOf: (url: string) => string;
/** The content of a `.flipmesh` file. Any number of players can share it. */
export declare class MeshData {
    points: Float32Array<ArrayBuffer>;
    colors: Uint8Array<ArrayBuffer>;
    pixelArt: boolean;
    /** The most that any instant has. */
    mostQuads: number;
    /** In shares of the atlas. @type {Area[]} */
    images: Area[];
    /** @type {Clip[]} */
    clips: Clip[];
    /** @type {Set<string>} */
    slots: Set<string>;
    /** @type {readonly Control[]} */
    controls: readonly Control[];
    /** The id of each `states` node, and the names of its states. @type {Map<string, string[]>} */
    machines: Map<string, string[]>;
    /** @param {ArrayBuffer} file */
    static parse(file: ArrayBuffer): Promise<MeshData>;
    /** @param {string | URL} url */
    static load(url: string | URL): Promise<MeshData>;
    /**
     * @private
     * @param {ArrayBuffer} body
     * @param {number} format
     * @param {number[]} counts
     */
    private constructor();
    /** @param {string} name */
    clip(name: string): Clip;
}
/**
 * One playing instance. It starts on the first clip.
 * @template Texture Whatever the renderer takes in place of a slot.
 * @template {AnyNames} [Names=AnyNames]
 */
export declare class MeshPlayer<Texture, Names extends AnyNames = AnyNames> {
    #private;
    data: MeshData;
    /** For each of a quad's four corners, x and y. Its triangles are 0 1 2 and 0 2 3. */
    positions: Float32Array<ArrayBuffer>;
    uvs: Float32Array<ArrayBuffer>;
    /** Red, green, blue and straight alpha. */
    colors: Uint8ClampedArray<ArrayBuffer>;
    /** @type {Batch<Texture>[]} */
    batches: Batch<Texture>[];
    /** 1 is normal, and below 0 plays backwards. */
    speed: number;
    paused: boolean;
    /** Whether the clip repeats. `play` sets it as the clip was made. */
    loop: boolean;
    /** Whether the clip has played out, with nothing queued. */
    finished: boolean;
    /** Called once each time that a marker is crossed. @type {Handlers<Names>['marker'] | undefined} */
    onMarker: Handlers<Names>['marker'] | undefined;
    /** Called when a machine enters a state, or begins in one. @type {Handlers<Names>['state'] | undefined} */
    onState: Handlers<Names>['state'] | undefined;
    /** How many of `batches` the last `pose` filled. */
    batchCount: number;
    /** @param {MeshData} data */
    constructor(data: MeshData);
    /** @returns {Clip & { name: Names['clip'] }} */
    get clip(): Clip & {
        name: Names['clip'];
    };
    get controls(): readonly Control[];
    /** Seconds into the clip. A live one's never come round. @returns {number} */
    get time(): number;
    /** From 0 to 1. Setting it pauses, and the markers on the way are heard. */
    get progress(): number;
    set progress(share: number);
    /**
     * Sets a control. Changes apply together, when the player is next updated or read.
     * @template {ControlName<Names>} Name
     * @param {Name} name
     * @param {Names['controls'][Name]} value
     */
    set<Name extends ControlName<Names>>(name: Name, value: Names['controls'][Name]): void;
    /** Fires a trigger. @param {Names['trigger']} name */
    fire(name: Names['trigger']): void;
    /**
     * The current state of the `states` node with this id, if that is part of the clip.
     * @template {MachineName<Names>} Machine
     * @param {Machine} node
     * @returns {Names['states'][Machine] | undefined}
     */
    state<Machine extends MachineName<Names>>(node: Machine): Names['states'][Machine] | undefined;
    /**
     * Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
     * @param {Names['clip']} name
     */
    play(name: Names['clip']): void;
    /** Plays a clip once those before it have ended or, if they loop, come round. @param {Names['clip']} name */
    queue(name: Names['clip']): void;
    /** Jumps to an instant, and no marker is heard. @param {number} seconds */
    seek(seconds: number): void;
    /** @param {number} seconds */
    update(seconds: number): void;
    /**
     * Shows a texture in place of a slot's own picture, or with none that picture again.
     * @param {Names['slot']} slot
     * @param {Texture} [texture]
     * @param {Area} [area] The part to show, in shares of the texture.
     */
    replace(slot: Names['slot'], texture?: Texture, area?: Area): void;
    /**
     * An anchor now, if it shows. The next call reuses the object.
     * @param {Names['anchor'] | `${Names['anchor']}#${number}`} name `hand#2` is the second `hand`.
     * @returns {Readonly<Anchor> | undefined}
     */
    anchor(name: Names['anchor'] | `${Names['anchor']}#${number}`): Readonly<Anchor> | undefined;
    /** Fills `positions`, `uvs`, `colors` and `batches` with what shows now. */
    pose(): void;
}
