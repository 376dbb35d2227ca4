import { parseArgs } from 'node:util';

export const { values: flags } = parseArgs({
  options: {
    screens: { type: 'string', default: '200' },
    only: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
  },
});

export const isWanted = (release: string) => new RegExp(flags.only).test(release);
