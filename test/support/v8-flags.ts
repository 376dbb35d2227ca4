/**
 * For the tests' long-lived processes. With every core busy, V8's background work only takes time
 * from other tests, so it optimises just the hottest code and collects garbage less often.
 */
export const V8_FLAGS = [
  '--interrupt-budget=1000000',
  '--min-semi-space-size=16',
  '--single-threaded-gc',
  '--no-flush-bytecode',
];
