// Rewrites schemas/ from the zod schemas. With --check, it only says whether the files are current.
import fs from 'node:fs';
import { z } from 'zod';
import { configSchema } from '../src/config/schema.js';
import { flowSchema } from '../src/scenarios/flows/json-schema.js';

const SCHEMAS = { config: configSchema, flow: flowSchema() };

for (const [name, schema] of Object.entries(SCHEMAS)) {
  const file = new URL(`../schemas/${name}.schema.json`, import.meta.url);
  // Draft 7 is the newest that every editor reads.
  const json = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    reused: name === 'flow' ? 'ref' : 'inline',
  });
  const text = `${JSON.stringify({ title: `cabinet-verify ${name}`, ...json }, null, 2)}\n`;
  if (!process.argv.includes('--check')) fs.writeFileSync(file, text);
  else if (fs.readFileSync(file, 'utf8') !== text) {
    console.error(`schemas/${name}.schema.json is out of date. Run \`npm run schemas\`.`);
    process.exitCode = 1;
  }
}
