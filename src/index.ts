export { askHumanVerdict, autoCheck, registerCheck, setSignInHandler, walkManualChecklist } from './api/checks.js';
export { computePathHash, loadFixture } from './api/files.js';
export { out } from './api/out.js';
export { endRun, recordVerdict, setScenarioContext, startRun, type VerdictRow } from './api/recording.js';
export { parseChecklist as parseManualChecklist } from './catalog/checklist.js';
export type { RunSummary } from './coordinator/digest.js';
export { preflight } from './walkthrough/preflight.js';
export { CabinetVerifyWorld } from './walkthrough/world.js';
