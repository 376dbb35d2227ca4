// Wall time of the same scenarios under cabinet-verify, its peers, and a bare Playwright script.
// Usage: npm run bench [-- --apps light,verdaccio,django,areas --jobs checks,gate --sizes 20,200
// --rounds 3 --memory]
//   --contenders picks among the keys of CONTENDERS, below. Unless --jobs or --contenders says
//   otherwise, a real app runs only the gate, with no carried passes.
//   --workers gives the counts that the peers try. Each keeps its quickest. With --rounds 0, only memory is measured.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { findBrowser } from '../src/browser/find-browser.js';
import { loadSettings } from '../src/config/settings.js';
import { timeLargeArea } from './freshness/capture-time.js';
import { hasTwoFonts } from './support/fonts.js';
import {
  describeMachine,
  ensureInstalled,
  median,
  REPO,
  startApp,
  startVerdaccio,
} from './support/project.js';
import { watchTreeMemory } from './support/tree-memory.js';
import {
  adapter,
  type Contender,
  floor,
  ours,
  playwrightTest,
  storeSignIn,
  time,
  type Work,
} from './walkthroughs/contenders.js';

const cores = os.availableParallelism();
const { values: flags } = parseArgs({
  options: {
    apps: { type: 'string', default: 'light,verdaccio,areas' },
    jobs: { type: 'string' },
    sizes: { type: 'string', default: '20' },
    rounds: { type: 'string', default: '1' },
    contenders: { type: 'string' },
    workers: { type: 'string', default: `${cores},${cores + 1}` },
    memory: { type: 'boolean' },
  },
});
const listOf = (flag: string) => flag.split(',');

const ON_LIGHT_APP = { jobs: 'checks,gate', contenders: 'ours,adapter,carried,cached,playwright' };
const ON_REAL_APP = { jobs: 'gate', contenders: 'ours,adapter,playwright' };

const APPS: Record<string, () => ReturnType<typeof startApp>> = {
  light: () => startApp('bench/walkthroughs/light-app.ts', '/'),
  verdaccio: startVerdaccio,
  django: () => startApp('examples/django-admin/app/start.sh', '/admin/login/'),
  areas: () => startApp('bench/walkthroughs/light-app.ts', '/'),
};

/** Undefined where a contender has no part in that work. */
const CONTENDERS: Record<string, (work: Work) => Contender | undefined> = {
  ours: (work) => ours(work, 'shared'),
  separate: (work) => ours(work, 'separate'),
  adapter,
  carried: (work) => (work.job === 'gate' && hasTwoFonts ? ours(work, 'carried-cold') : undefined),
  cached: (work) => (work.job === 'gate' && hasTwoFonts ? ours(work, 'carried-warm') : undefined),
  playwright: (work) => playwrightTest(work, false),
  bdd: (work) => playwrightTest(work, true),
  floor: () => floor(cores + 1),
};

/** The first round is also where a peer finds its best number of workers. */
async function firstRound(contender: Contender, work: Work): Promise<number> {
  if (!contender.triesWorkers) return time(contender, work);
  const counts = listOf(flags.workers).map((count) => Number(count) + (contender.moreWorkers ?? 0));
  const times: number[] = [];
  for (const workers of counts) times.push(await time({ ...contender, workers }, work));
  console.error(
    `${contender.name} with ${counts.join(', ')} workers: ${times.map((s) => s.toFixed(1)).join(', ')} s`,
  );
  contender.workers = counts[times.indexOf(Math.min(...times))];
  return Math.min(...times);
}

/** In a run of its own, because sampling takes time from the contender. */
async function peakMemory(contender: Contender, work: Work): Promise<string> {
  const memory = watchTreeMemory();
  await time(contender, work, memory.follow);
  return `${memory.stop()} MiB`;
}

async function compare(title: string, work: Work, contenders: string): Promise<void> {
  const results = listOf(contenders).flatMap((name) => {
    const setUp = CONTENDERS[name];
    if (!setUp) throw new Error(`--contenders takes ${Object.keys(CONTENDERS).join(', ')}`);
    const contender = setUp(work);
    return contender ? { contender, seconds: [] as number[] } : [];
  });
  if (work.job === 'gate') for (const { contender } of results) await contender.approve?.();
  for (let round = 1; round <= Number(flags.rounds); round++)
    for (const { contender, seconds } of results)
      seconds.push(await (round === 1 ? firstRound : time)(contender, work));
  const peer = median(
    results.find(({ contender }) => contender.name === 'Playwright Test')?.seconds ?? [],
  );
  console.log(`\n${title}`);
  for (const { contender, seconds } of results) {
    const figures = [
      seconds.length > 0 &&
        `${median(seconds).toFixed(1)} s (${seconds.map((s) => s.toFixed(1)).join(', ')})`,
      peer && `${(median(seconds) / peer).toFixed(2)} x Playwright Test`,
      contender.workers && `${contender.workers} workers`,
      flags.memory && (await peakMemory(contender, work)),
    ];
    console.log(contender.name.padEnd(36), figures.filter(Boolean).join('  '));
  }
}

ensureInstalled('bench/peers');
console.log(describeMachine());
const browser = findBrowser(loadSettings({ cwd: REPO, env: { HEADLESS: '1' } }), process.env) ?? '';
for (const name of listOf(flags.apps)) {
  const app = await APPS[name]?.();
  if (!app) throw new Error(`--apps takes ${Object.keys(APPS).join(', ')}`);
  const ofApp = { BENCH_APP: name, BENCH_URL: app.url, BENCH_BROWSER: browser };
  if (name === 'areas') console.log(`\n${await timeLargeArea(app.url)}`);
  const signIn = name === 'areas' ? '' : await storeSignIn(ofApp);
  const { jobs, contenders } = { ...(name === 'light' ? ON_LIGHT_APP : ON_REAL_APP), ...flags };
  for (const job of (signIn ? listOf(jobs) : []) as Work['job'][]) {
    for (const size of listOf(flags.sizes).map(Number)) {
      const env = { ...ofApp, BENCH_SIGN_IN: signIn, BENCH_JOB: job, BENCH_SIZE: String(size) };
      await compare(
        `${name}, ${job}, ${size} scenarios`,
        { url: app.url, size, job, env },
        contenders,
      );
    }
  }
  app.process.kill();
  console.error(`${name} was done at ${Math.round(process.uptime())} s`);
}
