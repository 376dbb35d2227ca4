import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { CONFIG_FILE } from '../core/project-paths.js';
import { type GateConfig, gateSections, lenientGateSchema } from './gate-sections.js';
import { readJsonFile } from './json-file.js';
import { workTreeRoot } from './project-dir.js';

export type { GateConfig };

/** Relative to the repository root. */
export const WORKFLOW_CONFIG_FILE = '.workflow/config.json';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Key by key. A list is one value. */
function merge(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over ?? under;
  const keys = new Set([...Object.keys(under), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, merge(under[key], over[key])]));
}

/** Other tools keep switches and comments among the types of task. */
function withoutStrayKeys(settings: unknown): unknown {
  if (!isRecord(settings) || !isRecord(settings.qualityGates)) return settings;
  const types = Object.entries(settings.qualityGates).filter(
    ([, gates]) => typeof gates === 'object',
  );
  return { ...settings, qualityGates: Object.fromEntries(types) };
}

/** A file's settings as written, so that its defaults cannot hide what the other file sets. */
function readChecked(folder: string, name: string, schema: z.ZodType): unknown {
  const file = path.join(folder, name);
  if (!fs.existsSync(file)) return {};
  readJsonFile(file, name, schema);
  return readJsonFile(file, name, z.unknown());
}

/**
 * The same settings from the two files' content, as at an earlier commit. Undefined if they are not
 * valid.
 */
export function gateConfigFrom(shared: unknown, own: unknown): GateConfig | undefined {
  return lenientGateSchema().safeParse(withoutStrayKeys(merge(shared, own))).data;
}

/**
 * The gates' settings: our config file over .workflow/config.json. Read on demand, so walkthroughs
 * never depend on it.
 */
export function readGateConfig(projectDir: string): GateConfig {
  const lenient = z.preprocess(withoutStrayKeys, lenientGateSchema());
  const shared = readChecked(workTreeRoot(projectDir), WORKFLOW_CONFIG_FILE, lenient);
  const own = readChecked(projectDir, CONFIG_FILE, z.object(gateSections));
  return lenient.parse(merge(shared, own));
}
