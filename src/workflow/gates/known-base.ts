import type { Check } from './check.js';
import type { GateContext } from './context.js';

/**
 * Without the base, the branch's commits would be left out of the change, and so out of every check
 * on it.
 */
export function knownBaseCheck({ workspace }: GateContext): Check {
  const run: Check['run'] = async () => {
    const remedy = workspace.changes.fetchForBase;
    if (!remedy) return undefined;
    return {
      status: 'unanswered',
      detail: `This clone lacks the history that shows where the branch began. Run \`${remedy}\`, or name the start with --base or gates.base.`,
    };
  };
  return { stage: 'gates', name: 'base', required: true, run };
}
