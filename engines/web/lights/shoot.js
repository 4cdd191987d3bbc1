// Saves the manual's lit Phaser scene as lit.png: node shoot.js FOLDER
import fs from 'node:fs';
import path from 'node:path';

import { inBrowser } from '../browser.js';

const folder = process.argv[2];
const shoot = async () => (await import('/driver.js')).shoot();
const url = await inBrowser(folder, 'lights/phaser.js', (page) => page.evaluate(shoot));
fs.writeFileSync(path.join(folder, 'lit.png'), url.split(',')[1], 'base64');
