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
     * The canvas, in pixels from the pivot.
     */
    area: Area;
    markers: {
        seconds: number;
        name: string;
    }[];
    tracks: Track[];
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
/** @typedef {{ blend: Blend, slot?: string, anchor?: string, insideSlots: string[], keys: Float64Array }} Track */
/**
 * @typedef {object} Clip
 * @property {string} name
 * @property {number} duration Seconds; of a loop, its intro and one period.
 * @property {boolean} loops
 * @property {number} loopStart
 * @property {Area} area The canvas, in pixels from the pivot.
 * @property {{ seconds: number, name: string }[]} markers
 * @property {Track[]} tracks
 */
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
    /** @param {ArrayBuffer} file */
    static parse(file: ArrayBuffer): Promise<MeshData>;
    /** @param {string | URL} url */
    static load(url: string | URL): Promise<MeshData>;
    /**
     * @private
     * @param {ArrayBuffer} body
     * @param {number[]} counts
     */
    private constructor();
    /** @param {string} name */
    clip(name: string): Clip;
}
/**
 * One playing instance. It starts on the first clip.
 * @template Texture Whatever the renderer takes in place of a slot.
 */
export declare class MeshPlayer<Texture> {
    #private;
    data: MeshData;
    /** For each of a quad's four corners, x and y. Its triangles are 0 1 2 and 0 2 3. */
    positions: Float32Array<ArrayBuffer>;
    uvs: Float32Array<ArrayBuffer>;
    /** Red, green, blue and straight alpha. */
    colors: Uint8ClampedArray<ArrayBuffer>;
    /** 1 is normal, and below 0 plays backwards. */
    speed: number;
    paused: boolean;
    /** Whether the clip repeats. `play` sets it as the clip was made. */
    loop: boolean;
    /** Whether the clip has played out, with nothing queued. */
    finished: boolean;
    /** Called once each time that a marker is crossed. @type {((name: string) => void) | undefined} */
    onMarker: ((name: string) => void) | undefined;
    /** How many of `batches` the last `pose` filled. */
    batchCount: number;
    /** @type {Batch<Texture>[]} */
    batches: Batch<Texture>[];
    /** @param {MeshData} data */
    constructor(data: MeshData);
    get clip(): Clip;
    /** Seconds into the clip. */
    get time(): number;
    /** From 0 to 1. Setting it pauses, and the markers on the way are heard. */
    get progress(): number;
    set progress(share: number);
    /** Starts a clip, from its end if the speed is below 0, and forgets any that were queued. @param {string} name */
    play(name: string): void;
    /** Plays a clip once those before it have ended or, if they loop, come round. @param {string} name */
    queue(name: string): void;
    /** Jumps to an instant, and no marker is heard. @param {number} seconds */
    seek(seconds: number): void;
    /** @param {number} seconds */
    update(seconds: number): void;
    /**
     * Shows a texture in place of a slot's own picture, or with none that picture again.
     * @param {string} slot
     * @param {Texture} [texture]
     * @param {Area} [area] The part to show, in shares of the texture.
     */
    replace(slot: string, texture?: Texture, area?: Area): void;
    /**
     * An anchor now, if it shows. The next call reuses the object.
     * @param {string} name
     * @returns {Readonly<Anchor> | undefined}
     */
    anchor(name: string): Readonly<Anchor> | undefined;
    /** Fills `positions`, `uvs`, `colors` and `batches` with what shows now. */
    pose(): void;
}
