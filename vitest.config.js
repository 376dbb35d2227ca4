import { defineConfig } from 'vitest/config';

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

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? QUICK : ['test/**/*.test.ts'],
    // Generous, because these only catch a hang: speed is measured in bench/.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    // Tests mostly wait for the commands that they start.
    maxWorkers: 4,
    // Tests keep their state in temporary folders, so their files can share loaded modules.
    isolate: false,
    globalSetup: 'test/support/scratch.ts',
  },
}));
