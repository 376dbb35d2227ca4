import { type CodeState, recordedCode } from '../../core/code-state.js';
import { readCodeState } from '../../system/fingerprint.js';
import type { Place } from './locate.js';

/** Outside git the code never seems to change, since `done` could not verify a change there. */
export function codeAt({ inGit, projectDir }: Place): CodeState {
  return inGit ? readCodeState(projectDir) : recordedCode('unknown');
}
