import fc from 'fast-check';

/** Checks a property with a fixed seed, so that a failure repeats. FC_SEED tries another. */
export function holds(...arbitrariesAndPredicate) {
  fc.assert(fc.property(...arbitrariesAndPredicate), {
    seed: Number(process.env.FC_SEED ?? 20),
    numRuns: 300,
  });
}

/** Any text, with the given pieces of syntax mixed in. */
export function textWith(...pieces) {
  return fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), {
      maxLength: 30,
    })
    .map((parts) => parts.join(''));
}
