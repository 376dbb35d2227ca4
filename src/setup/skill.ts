import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { portablePath } from '../core/project-paths.js';
import { statIfPresent } from '../system/files.js';
import { readUserText } from '../system/user-text.js';
import { type Change, create, template } from './changes.js';
import type { Site } from './site.js';
import { PACKAGE_NAME } from './versions.js';

const SKILL = '.claude/skills/verify/SKILL.md';
const COMMAND = '.claude/commands/verify.md';

/**
 * The skill goes at the repository's root, where an agent is started. Of those with one name,
 * Claude Code takes the user's own skill first, then the project's, then a command, and last the
 * one that it comes with.
 */
export function planSkill({ top, dir }: Site): { changes: Change[]; warnings: string[] } {
  const folder = portablePath(top, dir);
  const place = folder ? `\`${folder}/\`` : "the repository's root";
  const file = path.join(top, SKILL);
  const changes = create(
    file,
    template('skill/SKILL.md').replaceAll('{{folder}}', () => place),
  );
  const isAnother =
    statIfPresent(file)?.isFile() && !readUserText(file, SKILL).includes(PACKAGE_NAME);
  const personal = path.join(os.homedir(), SKILL);
  const replaced = fs.existsSync(path.join(top, COMMAND)) ? COMMAND : "Claude Code's own /verify";
  const warnings = [
    isAnother &&
      `${SKILL} is another skill named verify, so ours is not written. Rename that skill's folder, and run init --skill again.`,
    personal !== file &&
      fs.existsSync(personal) &&
      `Your own ~/${SKILL} comes before the project's, so /verify runs that one for you. Rename its folder to use this one.`,
  ];
  const remark = `in this repository, it replaces ${replaced}`;
  return {
    changes: changes.map((change) => ({ ...change, remark })),
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}
