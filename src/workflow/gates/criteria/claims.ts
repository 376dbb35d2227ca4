/** What a criterion claims, where a program can check all of it. */
export type Claim =
  | { kind: 'file'; file: string }
  | { kind: 'folder'; file: string }
  | { kind: 'removed'; file: string }
  | { kind: 'text'; file: string; text: string }
  | { kind: 'export'; name: string; file?: string; isFunction: boolean }
  | { kind: 'component'; name: string; file?: string }
  | { kind: 'config'; key: string; file?: string }
  | { kind: 'dependency'; name: string; section?: string; isAbsent?: boolean }
  | { kind: 'script'; name: string }
  | { kind: 'tests' }
  | { kind: 'lint' }
  | { kind: 'typecheck' }
  | { kind: 'build' }
  | { kind: 'test'; file?: string; title?: string }
  /** `isGuess`: "the checkout flow passes" may speak of no file of ours. */
  | { kind: 'walkthrough'; flow?: string; check?: string; isGuess?: boolean }
  | { kind: 'command'; command: string }
  | { kind: 'succeeds'; command: string }
  | { kind: 'all'; parts: Claim[] };

/** Every other criterion. `why` says what kept it from a program. */
export type Unread = { kind: 'ui' | 'manual'; why: string };

/** The claim was understood, but what a program can see does not settle it either way. */
export type Doubt = { status: 'ask'; detail: string };
