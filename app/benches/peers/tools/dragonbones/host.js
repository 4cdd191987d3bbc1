// DragonBones leaves it to each engine to turn a slot into vertices. This does that, and draws nothing.
import { Armature, BaseFactory, BaseObject, BinaryOffset, DragonBones, Slot } from '@cocos/dragonbones-js';

const nothing = () => {};

/** DragonBones fills its objects in `_onClear`, which its constructors call. */
class VertexSlot extends Slot {
  static toString() {
    return '[class VertexSlot]';
  }

  _onClear() {
    super._onClear();
    this.corners = Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1);
    this.vertices = new Float32Array(8);
  }

  _updateFrame() {
    const mesh = this._deformVertices?.verticesData;
    if (mesh) this.vertices = new Float32Array(2 * mesh.data.intArray[mesh.offset + BinaryOffset.MeshVertexCount]);
  }

  /** The corners of a rigid part. */
  _updateTransform() {
    const { corners, vertices } = this;
    const { a, b, c, d, tx, ty } = this.globalTransformMatrix;
    for (let at = 0; at < 8; at += 2) {
      vertices[at] = a * corners[at] + c * corners[at + 1] + tx;
      vertices[at + 1] = b * corners[at] + d * corners[at + 1] + ty;
    }
  }

  /** The points of a skinned part, from the arrays that the makers' own slots read. */
  _updateMesh() {
    const { vertices } = this;
    const { bones, verticesData } = this._deformVertices;
    const { intArray, floatArray } = verticesData.data;
    let whole = verticesData.weight.offset + BinaryOffset.WeigthBoneIndices + bones.length;
    let fraction = intArray[verticesData.weight.offset + BinaryOffset.WeigthFloatOffset];
    for (let at = 0; at < vertices.length; at += 2) {
      let x = 0, y = 0;
      for (let pulls = intArray[whole++]; pulls > 0; pulls--) {
        const matrix = bones[intArray[whole++]].globalTransformMatrix;
        const weight = floatArray[fraction++];
        const u = floatArray[fraction++], v = floatArray[fraction++];
        x += (matrix.a * u + matrix.c * v + matrix.tx) * weight;
        y += (matrix.b * u + matrix.d * v + matrix.ty) * weight;
      }
      vertices[at] = x;
      vertices[at + 1] = y;
    }
  }
}

const FOR_A_RENDERER = [
  '_initDisplay', '_disposeDisplay', '_onUpdateDisplay', '_addDisplay', '_replaceDisplay', '_removeDisplay',
  '_updateZOrder', '_updateVisible', '_updateBlendMode', '_updateColor', '_updateGlueMesh', '_identityTransform',
];
for (const method of FOR_A_RENDERER) VertexSlot.prototype[method] = nothing;

const PROXY = { dbInit: nothing, dbClear: nothing, dbUpdate: nothing, hasDBEventListener: () => false };

export class Host extends BaseFactory {
  constructor() {
    super();
    DragonBones.yDown = true;
    // It greets the console.
    const { info } = console;
    console.info = nothing;
    this._dragonBones = new DragonBones(PROXY);
    console.info = info;
  }

  _buildTextureAtlasData() {
    return { returnToPool: nothing };
  }

  _buildArmature(dataPackage) {
    const armature = BaseObject.borrowObject(Armature);
    armature.init(dataPackage.armature, PROXY, {}, this._dragonBones);
    return armature;
  }

  _buildSlot(_dataPackage, slotData, armature) {
    const slot = BaseObject.borrowObject(VertexSlot);
    slot.init(slotData, armature, {}, {});
    return slot;
  }
}
