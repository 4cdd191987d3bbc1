// Prints the bytes of a module once it is minified and gzipped: node size.js FILE
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { transformSync } from 'esbuild';

const { code } = transformSync(fs.readFileSync(process.argv[2], 'utf8'), { minify: true, format: 'esm', target: 'es2022' });
console.log(gzipSync(code, { level: 9 }).length);
