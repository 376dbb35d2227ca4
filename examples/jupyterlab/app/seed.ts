import fs from 'node:fs';
import path from 'node:path';

const SAVED = new Date('2026-01-15T10:00:00Z');
const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

function notebook(): string {
  const cells = range(8).flatMap((week) => [
    {
      cell_type: 'markdown',
      id: `title-${week}`,
      metadata: {},
      source: `## Week ${week}\nTea sold, in boxes.`,
    },
    {
      cell_type: 'code',
      id: `sum-${week}`,
      metadata: {},
      source: `print(${week} * 12)`,
      execution_count: week,
      outputs: [{ output_type: 'stream', name: 'stdout', text: `${week * 12}\n` }],
    },
  ]);
  const kernelspec = { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: { kernelspec }, cells });
}

/** Fills the folder that JupyterLab serves. */
export function seed(folder: string): void {
  const files = {
    'analysis.ipynb': notebook(),
    'budget.py': range(20)
      .map((n) => `def month_${n}(boxes):\n    return boxes * ${n}\n`)
      .join('\n'),
    'guide.md':
      '# Guide\n\nCount the **boxes** each week.\n\n1. Open the notebook.\n2. Add a row.\n',
    ...Object.fromEntries(range(60).map((n) => [`note-${n}.txt`, `note ${n}\n`])),
  };
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), content);
    fs.utimesSync(path.join(folder, name), SAVED, SAVED);
  }
}
