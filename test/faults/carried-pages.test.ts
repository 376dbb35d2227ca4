// Generated pages, judged with one font and checked with another.
// `PAGE_JUDGE=path` has them judged by that build of Chromium instead.
import { describe, expect, test } from 'vitest';
import { Copier } from '../../src/browser/copy/copier.js';
import { EvidenceStore } from '../../src/ledger/evidence-store.js';
import { RedrawnCache } from '../../src/ledger/redrawn-cache.js';
import { compareEvidence } from '../../src/verdicts/changes/describe.js';
import { hasTwoFonts, twoMachines } from '../support/fonts.js';
import { leaksIn, pageStage, seedsOr } from './page-stage.js';

const { PAGE_JUDGE } = process.env;
const twoBuilds = () => [{ CABINET_VERIFY_BROWSER_PATH: PAGE_JUDGE }, {}];

describe.runIf(hasTwoFonts)('on another machine', () => {
  const pageOf = pageStage(PAGE_JUDGE ? twoBuilds : twoMachines);
  const seeds = seedsOr('5-8');
  const counts = { pages: 0, copied: 0, held: 0 };

  test.concurrent.for(seeds)(
    'no plant in page %i is carried over, and its copy leaks nothing',
    async (seed, { expect: check }) => {
      const { settings, capture, note, remove, about } = pageOf(seed);
      const first = await capture({ freezes: true });
      const prover = new Copier(first.browser, settings);
      const asked = { ...first, evidence: await prover.redrawBaselines(first, []) };
      const judged = await prover.prove(asked, []);
      const compareThere = async (isPlanted) => {
        const taken = await capture({ isPlanted, machine: 1, freezes: true });
        const today = await new Copier(taken.browser, settings).redrawBaselines(taken, [judged]);
        const baseline = new RedrawnCache(settings.paths).redrawn(judged) ?? judged;
        if (!isPlanted) note({ judged, baseline, today });
        return compareEvidence(new EvidenceStore(settings.paths), baseline, today);
      };
      counts.pages++;
      if (judged.copy) counts.copied++;
      if ((await compareThere(false)) === 'same') counts.held++;
      check(await compareThere(true), about).toBe('changed');
      check(leaksIn(settings), about).toEqual([]);
      remove();
    },
  );

  // Or the tests above would pass with no copy at all.
  test('most unchanged pages hold', () => {
    if (seeds.length > 10) console.log(counts);
    expect(counts.held).toBeGreaterThanOrEqual(counts.pages / 2);
  });
});
