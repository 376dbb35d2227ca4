/** Does the work once for each text. */
export function memoize<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => (known.has(text) ? known : known.set(text, work(text))).get(text) as T;
}
