import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { type Compared, type CompareRequest, compare } from '../../compare/compare.js';
import { writeHtml } from '../../compare/html.js';
import { PictureFolder } from '../../compare/pictures.js';
import { headline, linesOf, STATUS_WORDS } from '../../compare/wording.js';
import { httpUrl } from '../../config/values.js';
import { EXIT } from '../../core/exit-codes.js';
import { listSome, plural } from '../../core/text.js';
import { withoutLogin } from '../../core/urls.js';
import { labelledLines } from '../../verdicts/questions/question-view.js';
import type { Context, DefineCommand } from '../context.js';
import { htmlFile } from '../options.js';
import { withRun } from '../with-run.js';

type Flags = Omit<CompareRequest, 'targets'> & { json?: boolean; html?: string };

function appUrl(text: string): string {
  if (httpUrl.safeParse(text).success && withoutLogin(text) === text) return text;
  throw new InvalidArgumentError('It must be a URL with no login, such as http://localhost:3001.');
}

function report(compared: Compared, flags: Flags, context: Context) {
  const { stdout, host } = context;
  const { base, isBaseRemembered, failures, warnings, folder } = compared;
  const html = flags.html ? path.resolve(host.cwd, flags.html) : path.join(folder, 'index.html');
  writeHtml(html, compared);
  const pictures = new PictureFolder(path.join(folder, 'pictures'));
  const screens = compared.screens.map((screen) => ({
    ...screen,
    ...pictures.write(screen.name, screen),
  }));
  context.exitCode = failures.length > 0 ? EXIT.failed : EXIT.passed;
  if (flags.json) {
    const brief = screens.map(({ views, changes, more, ...screen }) => ({
      ...screen,
      changes: changes.map(({ summary, view, after, lines }) => ({
        summary,
        view,
        box: after?.box,
        lines,
      })),
      morePictures: more || undefined,
    }));
    return context.json({ base, isBaseRemembered, screens: brief, failures, warnings, html });
  }
  const { c } = stdout;
  const { fact, link } = labelledLines(stdout);
  const isPlain = ({ status, findings }: (typeof screens)[number]) =>
    status === 'same' && !findings.some(({ kind }) => kind === 'layout');
  for (const screen of screens.filter((one) => !isPlain(one))) {
    stdout.text(`${screen.name}: ${STATUS_WORDS[screen.status]}`, { lead: '  ', paint: c.bold });
    for (const [label, text] of linesOf(screen)) fact(label, text);
    for (const { before, after } of screen.pictures) {
      if (before) link('Before', before);
      link('After', after);
    }
    if (screen.more > 0)
      fact('Left out', `${plural(screen.more, 'more picture')}, in the HTML file`);
    stdout.line();
  }
  for (const { name, error } of failures)
    stdout.text(`${name} fails: ${error}`, { lead: '  ✗ ', paint: c.red });
  const plain = screens.filter(isPlain).map(({ name }) => name);
  if (plain.length > 0) stdout.text(`Unchanged: ${listSome(plain)}`, { paint: c.dim });
  for (const warning of warnings) stdout.warn(warning);
  stdout.text(headline(compared), { paint: c.bold });
  if (isBaseRemembered)
    stdout.text(
      "The base was captured earlier today. If the app's data has changed, add --fresh.",
      {
        paint: c.dim,
      },
    );
  stdout.line(`Whole pictures: ${stdout.link(html)}`);
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[targets...]', 'routes such as /cart, or walkthroughs (default: all that are free)')
    .option('--base <ref>', 'the branch or commit to compare with (default: where this work began)')
    .addOption(
      new Option('--base-url <url>', "the base's app, where it is running already")
        .argParser(appUrl)
        .conflicts('base'),
    )
    .option('--role <role>', 'for routes: sign in first, as this role')
    .option(
      '--variant <name>',
      'only in this variant of the config file',
      (name, earlier: string[] = []) => [...earlier, name],
    )
    .option('--fresh', 'capture the base again')
    .option('--html <file>', 'where to write the HTML file', htmlFile)
    .option('--json', 'print JSON')
    .action(async (targets: string[], flags: Flags) => {
      let compared: Compared | undefined;
      const { stop } = await withRun(context, {}, async (run) => {
        compared = await compare(run, { ...flags, targets });
        return undefined;
      });
      if (compared && !stop) report(compared, flags, context);
    });
};
