import type { Checklist, Item } from './phases.js';

const POST_CODE: Item[] = [
  {
    id: 'SC-5.5.1',
    category: 'bugs',
    severity: 'HIGH',
    question: 'Does each changed line do what you meant it to do?',
    how_to_check:
      'Trace one real input through the diff. Watch conditions, loop bounds, missing awaits and values that may be null.',
    action_if_found: 'Write a test that shows the bug, then fix it.',
  },
  {
    id: 'SC-5.5.2',
    category: 'edge_cases',
    severity: 'HIGH',
    question: 'Does the change hold for empty, extreme and unexpected input?',
    how_to_check:
      'For each new input, think through none, one, very many, zero, negative, a duplicate and non-ASCII text.',
    action_if_found: 'Handle the case, or refuse it with a clear error.',
  },
  {
    id: 'SC-5.5.3',
    category: 'error_handling',
    severity: 'HIGH',
    question: 'Is every failure either handled or reported?',
    how_to_check:
      'Find each call that can throw or reject, and follow the error to whoever sees it.',
    action_if_found:
      'Recover, or pass the error on with what failed and what to do. Never swallow it.',
  },
  {
    id: 'SC-5.5.4',
    category: 'security',
    severity: 'CRITICAL',
    question: 'Is the change safe against hostile input, and does it keep secrets secret?',
    how_to_check:
      'Follow outside input to any query, command, path or page. Look for missing access checks, and for secrets in code or logs.',
    action_if_found: 'Fix it before anything else. Replace any secret that was exposed.',
  },
  {
    id: 'SC-5.5.5',
    category: 'resilience',
    severity: 'MEDIUM',
    question: 'Does the code cope when what it depends on is slow, down or interrupted?',
    how_to_check:
      'For each network, disk or process call, ask what a timeout, a retry or a stop half way leaves behind.',
    action_if_found: 'Add a timeout, release what was taken, and make the step safe to repeat.',
  },
];

const POST_TEST: Item[] = [
  {
    id: 'SC-6.5.1',
    category: 'patterns',
    severity: 'MEDIUM',
    question: 'Does the change follow the way this project already does things?',
    how_to_check:
      'Compare it with its nearest neighbour: names, layout, errors, and helpers that exist already.',
    action_if_found: 'Use the existing way, or write down why this case differs.',
  },
  {
    id: 'SC-6.5.2',
    category: 'configuration',
    severity: 'HIGH',
    question: 'Is the change free of hard-coded values that differ between machines or over time?',
    how_to_check: 'Read each new literal: URLs, ports, paths, ids, limits and timeouts.',
    action_if_found: 'Move the value to settings, or give it a name.',
  },
  {
    id: 'SC-6.5.3',
    category: 'testing',
    severity: 'HIGH',
    question: 'Would a test fail if this change were wrong?',
    how_to_check:
      'Name the test for each new behaviour, failures included. Break the code on purpose and see that test fail.',
    action_if_found: 'Add the missing test, or tighten the one that cannot fail.',
  },
  {
    id: 'SC-6.5.4',
    category: 'documentation',
    severity: 'MEDIUM',
    question: 'Can someone use what you changed from its docs and comments alone?',
    how_to_check:
      'Look at new exports, flags and settings, and search the docs for the old behaviour.',
    action_if_found: 'Document what is new, and correct what is no longer true.',
  },
  {
    id: 'SC-6.5.5',
    category: 'code_smells',
    severity: 'MEDIUM',
    question: 'Is the code free of long functions, deep nesting, copies and leftovers?',
    how_to_check:
      'Look for functions over 50 lines, nesting over 3 deep, repeated blocks, dead code and debug output.',
    action_if_found: 'Split, flatten, merge or delete, and run the tests again.',
  },
  {
    id: 'SC-6.5.6',
    category: 'maintainability',
    severity: 'MEDIUM',
    question: 'Could a newcomer change this safely in a year?',
    how_to_check:
      'Read the diff as a stranger. Mark each name or step that needs something only you know.',
    action_if_found: 'Rename or simplify it, or say why in a comment.',
  },
];

export const BUILT_IN_CHECKLIST: Checklist = {
  items: { 'post-code': POST_CODE, 'post-test': POST_TEST },
};
