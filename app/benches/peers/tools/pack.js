// Packs a folder's PNGs with free-tex-packer's best method: node pack.js FOLDER
// It prints the milliseconds, and the width and height of the page.
import fs from 'node:fs';
import path from 'node:path';
import packer from 'free-tex-packer-core';

const folder = process.argv[2];
const images = fs.readdirSync(folder).map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));
const options = { packer: 'OptimalPacker', allowRotation: false, allowTrim: false, padding: 0, width: 2048, height: 2048 };

const start = performance.now();
const files = await packer.packAsync(images, options);
const milliseconds = performance.now() - start;
const { w, h } = JSON.parse(files.find(({ name }) => name.endsWith('.json')).buffer).meta.size;
console.log(milliseconds, w, h);
