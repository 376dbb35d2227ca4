export {
  askHumanVerdict,
  autoCheck,
  registerCheck,
  setSignInHandler,
  walkManualChecklist,
} from './api/checks.js';
export { computePathHash, loadFixture } from './api/files.js';
export { out } from './api/out.js';
export {
  endRun,
  recordVerdict,
  setScenarioContext,
  startRun,
  type VerdictRow,
} from './api/recording.js';
export type { RunSummary } from './core/run-summary.js';
export { preflight } from './run/preflight.js';
export { CabinetVerifyWorld } from './runner/world.js';
export { parseChecklist as parseManualChecklist } from './scenarios/checklist.js';
