import type { Signoff } from '../../coordinator/signoff.js';
import type { Row } from '../../core/entries.js';
import { OUTPUTS } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import type { DefineCommand } from '../context.js';

const nameOf = (row: Row) => `${row.checkId} in ${row.scenarioFile}`;

function warningsOn({ standing, doubted, withoutPicture }: Signoff, openQuestions: number): string[] {
  const issues = standing.filter((row) => row.verdict === 'human:I').length;
  const byAgent = standing.filter((row) => row.by === 'agent').length;
  return [
    ...doubted.map((row) => `${nameOf(row)} was left out: an unreadable ledger line may have overturned its verdict.`),
    ...withoutPicture.map((row) => `The picture of ${nameOf(row)} is missing or damaged, so runs will ask again.`),
    issues > 0 &&
      `${plural(issues, 'I verdict stands', 'I verdicts stand')}, and will hold up every run that reads it.`,
    byAgent > 0 && `An agent gave ${plural(byAgent, 'verdict')}. Runs reuse those only with reuseAgentVerdicts.`,
    openQuestions > 0 &&
      `${plural(openQuestions, 'question is', 'questions are')} still open: \`cabinet-verify review\` shows them.`,
  ].filter((warning) => typeof warning === 'string');
}

export const define: DefineCommand = (command, context) => {
  command
    .description(`copy the standing verdicts and their pictures into ${OUTPUTS.signoffs}/, for git`)
    .option('--prune', 'also remove the sign-offs and pictures that later ones have superseded')
    .option('--json', 'print JSON')
    .action(async (flags: { prune?: boolean; json?: boolean }) => {
      const [{ signOff }, { loadHistory }, { showRow }, { tryGit }] = await Promise.all([
        import('../../coordinator/signoff.js'),
        import('../../ledger/load.js'),
        import('../../report/row-view.js'),
        import('../../system/git.js'),
      ]);
      const settings = await context.settings();
      const { root } = settings.paths;
      const history = loadHistory(root);
      const result = signOff(settings, history, flags);
      const { standing, added, outdated } = result;
      const warnings = warningsOn(result, history.openQuestions().length);
      const rule = tryGit(root, [
        'check-ignore',
        '--verbose',
        '--',
        ...['verdicts/a.jsonl', 'evidence/a.png'].map((file) => `${OUTPUTS.signoffs}/${file}`),
      ])
        ?.split('\n')
        .find((line) => !/^.*?:\d+:!/.test(line));
      if (rule)
        warnings.push(
          `git ignores files in ${OUTPUTS.signoffs}/ (${rule.split('\t')[0]}). Change that rule, or CI will not see them.`,
        );
      const removed = flags.prune ? outdated : [];
      if (flags.json) {
        const rows = added.map(({ scenarioFile: file, checkId, verdict, by }) => ({ file, checkId, verdict, by }));
        return context.json({ standing: standing.length, added: rows, removed, warnings });
      }
      const { stdout } = context;
      for (const row of added) showRow(stdout, { ...row, screenshotPath: null });
      const summary = [
        standing.length === 0
          ? 'There is no verdict to sign off.'
          : `${OUTPUTS.signoffs}/ holds ${plural(standing.length, 'standing verdict')}, ${added.length || 'none'} of them new.`,
        removed.length > 0 && `Removed ${plural(removed.length, 'superseded file')}.`,
        added.length + removed.length > 0 && 'Commit the folder.',
      ];
      stdout.text(summary.filter(Boolean).join(' '), { paint: stdout.c.bold });
      for (const warning of warnings) context.stderr.warn(warning);
    });
};
