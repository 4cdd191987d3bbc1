// A crowd of tiny rangers in PixiJS, drawn on request.
import { Application } from 'pixi.js';
import { FlipwireMesh, loadMesh } from '/flipwire-pixi.js';

export async function open(count) {
  const app = new Application();
  await app.init({ width: 320, height: 200, autoStart: false });
  const asset = await loadMesh('ranger.flipmesh');
  const meshes = Array.from({ length: count }, () => app.stage.addChild(new FlipwireMesh(asset, { autoUpdate: false })));
  for (const mesh of meshes) mesh.scale = 0.02;
  return { meshes, gl: app.renderer.gl, draw: () => app.render() };
}
