import { expect, test } from 'vitest';
import { parseStory } from '../../src/workflow/task-list/parse-story.js';

const criteriaOf = (body) =>
  parseStory(`# Sign in\n\n${body}\n\n## Notes\n\n- Not one`, { file: 'T-1.md', name: 'T-1.md' })
    .criteria;

test.each([
  '## Acceptance Criteria',
  '## Acceptance\u00a0Criteria',
  '### __Acceptance criteria__',
  '**Acceptance Criteria:**',
  'Acceptance criteria:',
  'Acceptance Criteria\n---',
])("a story's criteria are found under %j", (heading) => {
  expect(criteriaOf(`${heading}\n\n- Tests pass\n- [ ] No lint errors`)).toEqual([
    'Tests pass',
    'No lint errors',
  ]);
});

test('scenarios at the level of the heading count, and so does a second section', () => {
  const body =
    '## Acceptance Criteria\n## Scenario: Wrong password\nThen it says so\n## Plan\n- Think\n';
  expect(criteriaOf(`${body}## More acceptance criteria\n- Tests pass`)).toEqual([
    'Scenario: Wrong password\nThen it says so',
    'Tests pass',
  ]);
});
