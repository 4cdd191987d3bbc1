import { Buffer, Container, Geometry, Mesh, Shader, Texture } from 'pixi.js';
import { MeshData, MeshPlayer } from './flipwire-mesh.js';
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
/**
 * @param {string} url Of the `.flipmesh` file.
 * @returns {Promise<MeshAsset>}
 */
export declare function loadMesh(url: string, atlasUrl?: string): Promise<MeshAsset>;
/** Its position is the pivot. `player` controls it, and the shared ticker moves it on unless `autoUpdate` is off. */
export declare class FlipwireMesh extends Container {
    #private;
    /** @type {MeshPlayer<Texture>} */
    player: MeshPlayer<Texture>;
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
     * Shows a texture in a slot, or with none the slot's own picture again.
     * @param {string} slot
     * @param {Texture} [texture]
     */
    replace(slot: string, texture?: Texture): void;
    /** @param {import('pixi.js').DestroyOptions} [options] */
    destroy(options?: import('pixi.js').DestroyOptions): void;
}
