import { defineConfig } from 'vitest/config';
import { V8_FLAGS } from './test/support/v8-flags.js';

/**
 * `npm run test:quick`: tests that need no browser, less those that start the command dozens of
 * times.
 */
const QUICK = [
  'test/{rules,surface}/*.test.ts',
  'test/scan/{rules,source}.test.ts',
  'test/agent/detect.test.ts',
  'test/critique/{checklist,observations}.test.ts',
  'test/faults/model.test.ts',
  'test/flows/{compile,errors,values}.test.ts',
  'test/gates/{changes,looser,rules,story,wording}.test.ts',
  'test/run/list.test.ts',
  'test/setup/{cleanup,rules}.test.ts',
  'test/tasks/{library,task-list}.test.ts',
];

/**
 * `npm run test:slow`: packaging, kills and third-party apps, and the long lists of cases of
 * features that `npm test` also covers.
 */
const SLOW = [
  'test/setup/{github,package,skill}.test.ts',
  'test/faults/{carried-pages,disk,environment,kills,pages}.test.ts',
  'test/record/{journeys,widgets}.test.ts',
  'test/freshness/{capture,copies,events,evidence-of-noise,hiding,noise,out-of-view,whole-screen}.test.ts',
  'test/flows/{broken-pages,browser-options,origins,real-apps,sight}.test.ts',
  'test/run/{failures,false-greens,lifecycle,shared-process,standing,unfinished-work}.test.ts',
  'test/{compare,discover}/*.test.ts',
  'test/changes/{groups,release}.test.ts',
  'test/gates/{cases,everyday-criteria,opens-app,questions,stages}.test.ts',
  'test/tasks/{formats,loop,rollback}.test.ts',
  'test/critique/loop.test.ts',
  'test/agent/{conversation,turns}.test.ts',
  'test/review/signoff.test.ts',
  'test/playwright/{never-green,pages,screenshots}.test.ts',
  'test/approve/{github,whole-way}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: { quick: QUICK, slow: SLOW }[mode] ?? ['test/**/*.test.ts'],
    exclude: mode === 'main' ? SLOW : [],
    // Generous, because these only catch a hang: speed is measured in bench/.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    // Tests mostly wait for the commands that they start.
    maxWorkers: 4,
    execArgv: V8_FLAGS,
    // Tests keep their state in temporary folders, so their files can share loaded modules.
    isolate: false,
    globalSetup: 'test/support/scratch.ts',
  },
}));
