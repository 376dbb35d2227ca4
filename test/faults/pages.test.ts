// Generated pages in a real browser.
import { describe, test } from 'vitest';
import { EvidenceStore } from '../../src/ledger/evidence-store.js';
import { compareEvidence, describeChange } from '../../src/verdicts/changes/describe.js';
import { SQUARE } from './page-generator.js';
import { countPixels, leaksIn, pageStage, seedsOr } from './page-stage.js';

const pageOf = pageStage();

describe.concurrent('a generated page', () => {
  test.for(seedsOr('1-4'))(
    '%i is reused, shows each plant to its judge, and leaks nothing',
    async (seed, { expect }) => {
      const { generated, settings, capture, note, remove, about } = pageOf(seed);
      const store = new EvidenceStore(settings.paths);
      const { evidence: judged } = await capture();
      const { evidence: unchanged } = await capture();
      const { evidence: planted } = await capture({ isPlanted: true });
      note({ judged, unchanged, planted });

      expect(judged.omitted, about).toBeUndefined();
      expect(store.read(judged.aria, 'aria.txt').toString(), about).not.toContain('scroll bar');
      expect(compareEvidence(store, judged, unchanged), about).toBe('same');
      expect(compareEvidence(store, judged, planted), about).toBe('changed');
      const changedViews = describeChange(store, judged, planted).views.filter(
        ({ diffPath }) => diffPath,
      );
      for (const { colour, scale } of generated.plants) {
        const isPlant = (red, green, blue) =>
          red === colour[0] && green === colour[1] && blue === colour[2];
        const shown = changedViews.reduce((sum, view) => sum + countPixels(view.path, isPlant), 0);
        // Its edges may be smoothed.
        expect(shown, `rgb(${colour}) on ${about}`).toBeGreaterThanOrEqual(
          Math.floor(SQUARE * scale - 2) ** 2,
        );
      }

      expect(leaksIn(settings), about).toEqual([]);
      remove();
    },
  );
});

test('a scaled scroll area looks the same however much of the page was drawn while it loaded', async ({
  expect,
}) => {
  const { capture } = pageOf(317);
  const captures = await Promise.all([0, 0.15, 0.3].map((pausesAt) => capture({ pausesAt })));
  expect(new Set(captures.map(({ evidence }) => evidence.views[0].picture)).size).toBe(1);
});
