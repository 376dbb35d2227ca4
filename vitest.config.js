import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Generous, because these only catch a hang: speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Tests mostly wait for the commands that they start.
    maxWorkers: 3,
    globalSetup: 'test/support/scratch.ts',
  },
});
