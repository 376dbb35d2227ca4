import path from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { setJson } from '../config/set-json.js';
import { CUCUMBER } from '../system/installation.js';
import { type Change, edit } from './changes.js';
import type { Pin } from './pin.js';
import { SCRIPTS } from './scripts.js';
import { findDependency, packageManagerAt, type Site } from './site.js';
import { PACKAGE_NAME } from './versions.js';

interface ScriptPlan {
  /** The scripts to add. */
  set: Record<string, string>;
  warnings: string[];
}

/** Adds the scripts that are missing, and changes none. */
export function planScripts(scripts: Record<string, unknown>, ours = SCRIPTS): ScriptPlan {
  const plan: ScriptPlan = { set: {}, warnings: [] };
  for (const name of new Set([...Object.keys(scripts), ...Object.keys(ours)])) {
    const script = scripts[name];
    const standard = Object.hasOwn(ours, name) ? ours[name] : undefined;
    if (typeof script !== 'string') {
      if (standard) plan.set[name] = standard;
    } else if (name.startsWith('verify') && /\bcucumber(-js|\.js)\b/.test(script)) {
      plan.warnings.push(
        `The script "${name}" starts cucumber-js. Change that to \`${standard ?? 'cabinet-verify run'}\`, or add \`import 'cabinet-verify/register'\` to a file in support/.`,
      );
    } else if (
      standard &&
      !/cabinet-verify|playwright (install|test)|run(?: -\S+)* verify/.test(script)
    ) {
      plan.warnings.push(
        `The script "${name}" is your own, so it is kept. Ours would be \`${standard}\`.`,
      );
    }
  }
  return plan;
}

/** Yarn does not install our peer dependency by itself. */
export function lacksCucumber(site: Site, pin: Pin): boolean {
  return packageManagerAt(site, pin.dir) === 'yarn' && !findDependency(site, CUCUMBER.name);
}

/**
 * The changes to package.json: the project folder's, and the one above it where that holds an old
 * pin.
 */
export function manifestChanges(site: Site, scripts: ScriptPlan['set'], pin: Pin): Change[] {
  type Value = [JSONPath, string];
  const scriptValues = Object.entries(scripts).map(
    ([name, script]): Value => [['scripts', name], script],
  );
  const pinValues: Value[] = pin.action === 'keep' ? [] : [[[pin.field, PACKAGE_NAME], pin.spec]];
  if (lacksCucumber(site, pin)) pinValues.push([[pin.field, CUCUMBER.name], CUCUMBER.range]);
  // A new package.json must not change how Node reads the .js files that are there already.
  const blank = `${JSON.stringify({ private: true, type: site.manifests[0]?.type }, null, 2)}\n`;
  return [...new Set([site.dir, pin.dir])].flatMap((dir) => {
    const values = [
      ...(dir === site.dir ? scriptValues : []),
      ...(dir === pin.dir ? pinValues : []),
    ];
    return edit(path.join(dir, 'package.json'), blank, (text) =>
      values.reduce((json, [at, value]) => setJson(json, at, value), text),
    );
  });
}
