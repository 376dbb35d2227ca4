import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { blankBitmap, encodePng, pixelsOf } from '../../src/core/bitmap.js';
import { projectPaths } from '../../src/core/project-paths.js';
import { EvidenceStore } from '../../src/ledger/evidence-store.js';
import { Side } from '../../src/verdicts/changes/sides.js';
import { changesIn } from '../../src/verdicts/changes/view-changes.js';

function sideOf(grey) {
  const bitmap = blankBitmap(60, 60);
  pixelsOf(bitmap).fill(0xff000000 + grey * 0x010101);
  const picture = { png: encodePng(bitmap), masks: [] };
  return new Side({ kind: 'screen', label: 'Screen' }, picture, {
    elements: [],
    placementOf: () => undefined,
  });
}

test.each([
  { what: 'a faint speck on moved content', size: 4, levels: 40, movedBy: 20, splits: false },
  { what: 'one that has not moved', size: 4, levels: 40, movedBy: 0, splits: true },
  { what: 'a stronger one', size: 1, levels: 41, movedBy: 20, splits: true },
  { what: 'a larger one', size: 5, levels: 10, movedBy: 20, splits: true },
])(
  '$what is shown, and keeps its screen out of a group: $splits',
  ({ size, levels, movedBy, splits }) => {
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'seams-'));
    onTestFinished(() => fs.rmSync(dir, { recursive: true }));
    const before = { x: 10, y: 10, width: size, height: size };
    const region = {
      before,
      after: { ...before, y: 10 + movedBy },
      growth: 0,
      axis: 'y',
      isSpace: false,
    };
    const sides = { before: sideOf(100), after: sideOf(100 + levels) };
    const page = { causes: [], twins: new Map() };
    const [change] = changesIn(new EvidenceStore(projectPaths(dir)), [region], sides, page);
    expect(fs.existsSync(change.after.path)).toBe(true);
    expect(change.keys.length > 0).toBe(splits);
  },
);
