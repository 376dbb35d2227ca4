// The reporter for `playwright test --list`, through which a run learns which tests exist.
import fs from 'node:fs';
import type { FullConfig, Reporter, Suite } from '@playwright/test/reporter';
import type { TestNames } from './test-names.js';

export const LIST_FILE_VARIABLE = 'CABINET_VERIFY_TEST_LIST';

export interface TestList {
  projects: string[];
  tests: (TestNames & { id: string; isSkipped: boolean })[];
}

export default class ListReporter implements Reporter {
  onBegin({ rootDir, projects }: FullConfig, suite: Suite): void {
    const tests = suite.allTests().map((test) => {
      const [, project = '', ...titlePath] = test.titlePath();
      const isSkipped = test.expectedStatus === 'skipped';
      return { id: test.id, rootDir, titlePath, project, location: test.location, isSkipped };
    });
    const list: TestList = { projects: projects.map(({ name }) => name), tests };
    fs.writeFileSync(process.env[LIST_FILE_VARIABLE] ?? '', JSON.stringify(list));
  }
}
