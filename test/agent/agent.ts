import fs from 'node:fs';
import { expect } from 'vitest';
import { BIN, cleanEnv, start } from '../support/command.js';
import { linkPackages, Project, scratchDir } from '../support/project.js';

/** The tests gate passes while src/app.js does not say "broken". */
export const GATES = {
  qualityGates: { feature: { require: ['tests'] } },
  gates: { commands: { tests: '! grep broken src/app.js' } },
  security: { checkPatterns: { npmAudit: false } },
};

/**
 * A repository with an awkward name, whose project is in `folder`. The result's `dir` is the
 * repository's root.
 */
export function repositoryWith(files = {}, { config = {}, folder = 'e2e' } = {}) {
  const repo = new Project(scratchDir("Zoë's $hop (new)"));
  const project = new Project(repo.path(folder));
  project.write({ 'cabinet-verify.config.json': { ...GATES, ...config } });
  linkPackages(project.dir);
  fs.mkdirSync(project.path('node_modules/.bin'));
  fs.symlinkSync(BIN, project.path('node_modules/.bin/cabinet-verify'));
  repo.write({
    '.gitignore': 'node_modules\nreports\n.verify-state\n',
    'src/app.js': 'export const version = 1;\n',
    ...files,
  });
  repo.git('init', '-q', '-b', 'main');
  for (const setting of [
    'user.name=Tester',
    'user.email=tester@example.com',
    'commit.gpgsign=false',
  ])
    repo.git('config', ...setting.split('='));
  repo.commit('start');
  return { repo, project };
}

export async function installedRepository(files = {}, options = {}) {
  const { repo, project } = repositoryWith(files, options);
  expect(await project.cli(['hooks', 'install'])).toMatchObject({ exitCode: 0, stderr: '' });
  repo.commit('install the hooks');
  return { repo, project };
}

/**
 * Plays Claude Code: sends each event to the commands in .claude/settings.json, through a shell.
 */
export class Agent {
  env = {};
  cwd;

  constructor(
    readonly repo,
    readonly sessionId = 'one',
  ) {
    this.cwd = repo.dir;
  }

  shell(line, input = undefined) {
    const env = cleanEnv({ CLAUDE_PROJECT_DIR: this.repo.dir, ...this.env });
    return start('sh', ['-c', line], { cwd: this.cwd, env, input }).done;
  }

  /** The hook's JSON, or `{}` when it prints nothing or no matcher applies. */
  async send(name, fields = {}) {
    const group = this.repo
      .readJson('.claude/settings.json')
      .hooks[name].find(
        ({ matcher }) => !matcher || new RegExp(`^(${matcher})$`).test(fields.tool_name),
      );
    if (!group) return {};
    const event = {
      session_id: this.sessionId,
      transcript_path: '/none',
      cwd: this.cwd,
      hook_event_name: name,
      ...fields,
    };
    const result = await this.shell(group.hooks[0].command, JSON.stringify(event));
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
    return result.stdout ? result.json : {};
  }

  async prompt(prompt, fields = {}) {
    const reply = await this.send('UserPromptSubmit', { prompt, ...fields });
    return { ...reply, context: reply.hookSpecificOutput?.additionalContext };
  }

  stop(fields = {}) {
    return this.send('Stop', { stop_hook_active: false, ...fields });
  }

  edit(file, content, tree = this.repo) {
    tree.write({ [file]: content });
    return this.send('PostToolUse', {
      tool_name: 'Write',
      tool_input: { file_path: tree.path(file) },
    });
  }

  /** What PreToolUse says to a tool call. */
  async asks(tool_name, tool_input) {
    const reply = await this.send('PreToolUse', { tool_name, tool_input });
    return {
      ...reply.hookSpecificOutput,
      ...(reply.systemMessage && { systemMessage: reply.systemMessage }),
    };
  }

  /** Runs the last command that a message gives, exactly as it is written. */
  obey(message, input = undefined) {
    return this.shell(message.match(/^ {2}\S.*$/gm).at(-1), input);
  }
}
