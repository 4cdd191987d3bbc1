// Checks projects against a JSON Schema: node validate.js SCHEMA PROJECT...
// For each it prints the place of its first fault, or null.
import fs from 'node:fs';
import Ajv from 'ajv';

const [schema, ...projects] = process.argv.slice(2).map((file) => JSON.parse(fs.readFileSync(file, 'utf8')));
const validate = new Ajv({ strictTypes: false }).compile(schema);
for (const project of projects) console.log(JSON.stringify(validate(project) ? null : validate.errors[0].instancePath));
