// The Django admin from 5.2.9 to 6.0.3: how much there is to look at and to decide, and whether a
// defect on one screen stands out among the release's own changes. DJANGO_5 and DJANGO_6 may name
// environments that have those releases; otherwise micromamba makes them.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { loadSettings } from '../../src/config/settings.js';
import { causesIn, changesOf, withSeenMarked } from '../../src/core/causes.js';
import type { Question } from '../../src/core/question.js';
import { pendingGroups } from '../../src/run/groups.js';
import { Inbox } from '../../src/run/inbox.js';
import { passAll } from '../support/pass-all.js';
import { BIN, freePort, REPO, runNode, scratchProject, writeFiles } from '../support/project.js';
import { type Plant, plantingScript, plantsFor } from './defects.js';
import { flags } from './flags.js';

const TARGET = { decisions: 16, picturesPerScreen: 2, plants: 20 };
const RELEASES = {
  old: { DJANGO_VERSION: '5.2.9', DJANGO_ENV: process.env.DJANGO_5 ?? '' },
  new: { DJANGO_VERSION: '6.0.3', DJANGO_ENV: process.env.DJANGO_6 ?? '' },
};
const PLANTING_MIDDLEWARE = `from pathlib import Path

def middleware(get_response):
    def with_script(request):
        response = get_response(request)
        script = b"<script>" + Path(__file__).with_suffix(".js").read_bytes() + b"</script>"
        response.content = response.content.replace(b"</head>", script + b"</head>")
        return response
    return with_script
`;

const dir = scratchProject({
  '.gitignore': fs.readFileSync(path.join(REPO, '.gitignore'), 'utf8'),
});
const example = path.join(REPO, 'examples/django-admin');
const read = (file: string) => fs.readFileSync(path.join(example, file), 'utf8');
for (const part of ['app', 'flows', 'support', 'package.json'])
  fs.cpSync(path.join(example, part), path.join(dir, part), { recursive: true });
const PORT = String(await freePort());
writeFiles(dir, {
  'cabinet-verify.config.json': {
    ...JSON.parse(read('cabinet-verify.config.json')),
    baseUrl: `http://127.0.0.1:${PORT}`,
    workers: 2,
  },
});
execSync('git init -q', { cwd: dir });

async function command(env: object, ...args: string[]): Promise<string> {
  const { exitCode, output, stdout } = await runNode([BIN, ...args], dir, { ...env, PORT });
  assert.ok(exitCode === 0 || exitCode === 3, output);
  return stdout;
}

const openQuestions = () => new Inbox(loadSettings({ cwd: dir, env: {} })).deferred();

/** Passes the first group each time, and counts what that takes. */
async function review(): Promise<{ sizes: number[]; pictures: number }> {
  const counts = { sizes: [] as number[], pictures: 0 };
  for (;;) {
    const [group] = JSON.parse(await command({}, 'pending', '--json')).groups;
    if (!group) return counts;
    counts.sizes.push(group.questions.length);
    counts.pictures += group.pictures.length;
    await command({}, 'answer', group.id, 'P');
  }
}

/** Runs the listed screens once more, with the defects. Leaves the ledger as it was. */
async function askedWith(plants: readonly Plant[]): Promise<Question[]> {
  const reports = path.join(dir, 'reports');
  const ledgers = fs.readdirSync(reports);
  writeFiles(dir, {
    'app/plant.py': PLANTING_MIDDLEWARE,
    'app/plant.js': plantingScript(plants),
    'app/settings.py': `${read('app/settings.py')}MIDDLEWARE += ["plant.middleware"]\n`,
  });
  await command(RELEASES.new, 'run', '--defer', 'flows/screens.yaml');
  const questions = openQuestions().filter(({ scenario }) =>
    scenario?.file.endsWith('screens.yaml'),
  );
  const aside = path.join(dir, 'planted');
  fs.mkdirSync(aside);
  for (const file of fs.readdirSync(reports).filter((name) => !ledgers.includes(name)))
    fs.renameSync(path.join(reports, file), path.join(aside, file));
  return questions;
}

await command(RELEASES.old, 'run', '--defer');
await passAll(dir);
await command({}, 'signoff');
writeFiles(dir, { VERSION: RELEASES.new.DJANGO_VERSION });
await command(RELEASES.new, 'run', '--defer');
const release = openQuestions();

const urls: string[] = parse(read('flows/screens.yaml')).examples.map(({ url }: Plant) => url);
const screens = urls.flatMap((url) => ['desktop', 'phone'].map((variant) => ({ url, variant })));
const plants = plantsFor(screens, TARGET.plants, Number(flags.seed));
const planted = await askedWith(plants);

// The hardest case: every cause of the release itself has been passed before the defect comes up.
const passed = new Set(changesOf(release).flatMap(({ keys }) => keys));
const newOn = ({ url, variant }: Pick<Plant, 'url' | 'variant'>): string[] => {
  const name = `url: ${url}, variant: ${variant})`;
  const isIt = ({ scenario }: Question) => scenario?.name.endsWith(name);
  const question = planted.find(isIt);
  if (!question) return [];
  const all = [...release.filter((one) => !isIt(one)), question];
  const [first] = pendingGroups(all.map((one) => withSeenMarked(one, passed)));
  const causes = first?.questions.includes(question.id) ? causesIn(first.changes) : [];
  return causes.flatMap(({ words, seen }) => (seen ? [] : words));
};
const found = plants.filter((plant) => {
  const causes = newOn(plant);
  console.log(
    `  ${plant.defect} on ${plant.url} (${plant.variant}): ${causes.join('; ') || 'MISSED'}`,
  );
  return causes.length > 0;
});
// Were these new too, the count above would show nothing but noise.
const untouched = screens.filter(
  ({ url, variant }) => !plants.some((plant) => plant.url === url && plant.variant === variant),
);
const falseAlarms = untouched.filter((screen) => newOn(screen).length > 0);

const { sizes, pictures } = await review();
console.log(
  `the Django admin: ${sizes.length} decisions (${sizes.join(', ')}) and ${pictures} pictures for ${release.length} screens, with ${causesIn(changesOf(release)).length} causes. ` +
    `${found.length} of ${plants.length} defects are shown as new, and ${falseAlarms.length} of ${untouched.length} untouched screens.`,
);
const isMet =
  sizes.length <= TARGET.decisions &&
  pictures <= TARGET.picturesPerScreen * release.length &&
  found.length === TARGET.plants &&
  falseAlarms.length === 0;
if (!isMet) process.exitCode = 1;
