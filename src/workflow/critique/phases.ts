export const PHASES = ['post-code', 'post-test'] as const;
export type Phase = (typeof PHASES)[number];

/** What record files and built-in item ids call the phases. */
export const PHASE_NUMBER: Record<Phase, string> = { 'post-code': '5.5', 'post-test': '6.5' };

export const ITEM_SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'] as const;

export interface Item {
  id: string;
  category: string;
  question: string;
  how_to_check: string;
  action_if_found: string;
  severity: (typeof ITEM_SEVERITIES)[number];
}

export interface Checklist {
  /** Relative to the project folder. Absent for the built-in checklist. */
  file?: string;
  items: Record<Phase, readonly Item[]>;
}

/** One task's critique. */
export interface Subject {
  taskId: string;
  /** What the ledger calls the task, where lists of several features use the same ids. */
  key?: string;
  checklist: Checklist;
}

export function titleOf(phase: Phase): string {
  return `${phase} (${PHASE_NUMBER[phase]})`;
}
