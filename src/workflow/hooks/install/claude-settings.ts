import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JSONPath, type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import { readJsonFile } from '../../../config/json-file.js';
import { setJson } from '../../../config/set-json.js';
import { shellWord } from '../../../core/text.js';
import { projectName } from '../command-line.js';
import type { Place } from '../locate.js';
import { EDIT_TOOLS, SHELL_TOOLS } from '../protocol.js';
import { type Edit, EditedFile } from './edited-file.js';
import { findLauncher } from './launch-script.js';

const NAME = '.claude/settings.json';

const MATCHERS = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: [...SHELL_TOOLS, ...EDIT_TOOLS].join('|'),
  PostToolUse: EDIT_TOOLS.join('|'),
  Stop: undefined,
};

/**
 * A fresh clone has the settings before it has the package, and Node would answer with a stack
 * trace.
 */
const IF_MISSING = `[ -f "$cv" ] || { echo '{"systemMessage":"cabinet-verify is not installed here, so nothing is enforced. Run npm install."}'; exit 0; }`;

const groupSchema = z.looseObject({
  hooks: z.array(z.looseObject({ command: z.unknown().optional() })).optional(),
});
const settingsSchema = z.looseObject({
  hooks: z.record(z.string(), z.array(groupSchema)).optional(),
});
type Hooks = NonNullable<z.infer<typeof settingsSchema>['hooks']>;

function isOurs({ command }: { command?: unknown }): boolean {
  return typeof command === 'string' && /cabinet-verify\.js.* hook --project /.test(command);
}

function hookCommand(place: Place): string {
  const start = `node "$cv" hook --project ${shellWord(projectName(place))}`;
  // The variable only helps to find the program. The project is found from each event's `cwd`.
  return [...findLauncher(place, '${CLAUDE_PROJECT_DIR:-.}'), IF_MISSING, start].join('; ');
}

/** The settings as text, changed a value at a time so that the rest keeps its layout. */
class SettingsText {
  readonly file: EditedFile;
  text: string;

  constructor({ root }: Place) {
    this.file = new EditedFile(path.join(root, NAME), NAME);
    if (fs.existsSync(this.file.file)) readJsonFile(this.file.file, NAME, settingsSchema);
    this.text = this.file.text;
  }

  get hooks(): Hooks {
    return parse(this.text)?.hooks ?? {};
  }

  /** Undefined removes. */
  set(at: JSONPath, value: unknown): void {
    this.text = setJson(this.text, at, value, this.file.eol);
  }

  /** Takes our commands from an event, and whatever that leaves empty. */
  removeOurs(event: string): void {
    const groups = this.hooks[event] ?? [];
    if (groups.length > 0 && groups.every(({ hooks }) => hooks?.length && hooks.every(isOurs))) {
      this.set(['hooks', event], undefined);
      return;
    }
    for (const [index, { hooks = [] }] of [...groups.entries()].reverse()) {
      const theirs = hooks.filter((hook) => !isOurs(hook));
      if (theirs.length === hooks.length) continue;
      if (theirs.length === 0) this.set(['hooks', event, index], undefined);
      else this.set(['hooks', event, index, 'hooks'], theirs);
    }
  }
}

function isStrictJson(text: string): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  return errors.length === 0;
}

export function addSettings(place: Place): Edit {
  const settings = new SettingsText(place);
  const command = settings.file.spell(hookCommand(place));
  if (settings.text.trim() === '') settings.text = settings.file.spell('{}\n');
  for (const [event, matcher] of Object.entries(MATCHERS)) {
    const ours = (settings.hooks[event] ?? []).flatMap((group) =>
      (group.hooks ?? []).filter(isOurs).map((hook) => [group.matcher, hook.command]),
    );
    if (isDeepStrictEqual(ours, [[matcher, command]])) continue;
    settings.removeOurs(event);
    settings.set(['hooks', event, -1], { matcher, hooks: [{ type: 'command', command }] });
  }
  const warning = isStrictJson(settings.text)
    ? undefined
    : `${NAME} has a comment or a trailing comma, which JSON does not allow. Remove it, or Claude Code may ignore these hooks.`;
  return { ...settings.file.becomes(settings.text), warning };
}

export function removeSettings(place: Place): Edit {
  const settings = new SettingsText(place);
  for (const event of Object.keys(settings.hooks)) settings.removeOurs(event);
  if (settings.text !== settings.file.text && Object.keys(settings.hooks).length === 0)
    settings.set(['hooks'], undefined);
  return settings.file.becomes(settings.text, { emptied: /^\s*\{\s*\}\s*$/.test(settings.text) });
}

/** The events for which the settings call us, and those for which they should and do not. */
export function installedEvents(place: Place): { installed: string[]; missing: string[] } {
  const { hooks } = new SettingsText(place);
  const callsUs = (event: string) => hooks[event]?.some((group) => group.hooks?.some(isOurs));
  const events = Object.keys(MATCHERS);
  return { installed: events.filter(callsUs), missing: events.filter((event) => !callsUs(event)) };
}
