/** A target as a flow writes it. */
export interface TargetKeys {
  role?: string;
  name?: string;
  label?: string;
  placeholder?: string;
  text?: string;
  testId?: string;
  selector?: string;
  exact?: true;
  nth?: number;
  within?: TargetKeys;
  /** From the outermost in. */
  frame?: string[];
}

/**
 * An element that a step may have meant. The lower its distance, the more it is like what was
 * looked for.
 */
export interface Candidate {
  target: TargetKeys;
  distance: number;
}
