// A model writes the lists of spec-kit, Kiro and OpenSpec, and knows nothing of our fields. Its
// "Run:" is a step of a test plan and its "Type:" a column's, so neither may pick a command or the
// gates.
import { idsIn } from './heading.js';
import { splitLabel, unmarked } from './task.js';

const OUR_FIELD = /^(?:type|run|depends):|^\W*[tT]ype\W+(?:feature|bugfix|refactor)\W*$/;
const DEPENDENCIES = /^(?:depends(?: on)?|dependenc(?:y|ies)|blocked by|prerequisites?)$/i;
/** These say where a task stands in the plan, and claim nothing about the work. */
const PLANNING =
  /^(?:priority|type|(?:user )?story|estimate[ds]?(?: time| effort)?|(?:time )?estimate|effort|duration|complexity|owner|assignee|status|references?|maps to|traceability|rationale|purpose|commit(?: message)?|blocks|parallel|files?|notes?)$/i;

/** Whether the line is one of our fields, spelt as our docs spell it. */
export function isOurField(text: string): boolean {
  return OUR_FIELD.test(text);
}

/**
 * Undefined for a line that may be a criterion. `waitsFor` can hold more than ids, as
 * "Dependencies: zod" gives.
 */
export function readToolNote(text: string): { waitsFor: string[] } | undefined {
  const { label = '', value = '' } = splitLabel(text) ?? {};
  // "Test plan:" only introduces the lines under it.
  if (PLANNING.test(label) || /^[*_]*[\p{L} ]{1,30}[*_]*:[*_]*$/u.test(text))
    return { waitsFor: [] };
  if (!DEPENDENCIES.test(label)) return undefined;
  const named = /^\W*none\b/i.test(value) ? '' : value.replace(/\([^()]*\)/g, '');
  const parts = named.split(/,| and /).map((part) => unmarked(part).replace(/^tasks? /i, ''));
  return { waitsFor: [...idsIn(named), ...parts] };
}
