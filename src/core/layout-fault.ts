import * as z from 'zod';

/** Something that looks broken in a picture. It is shown to the judge, and decides nothing. */
export const layoutFaultSchema = z.object({
  fault: z.enum(['cut-off', 'overlap', 'sideways', 'covered', 'missing-image']),
  /** It holds no measures, so one fault reads the same from run to run. */
  text: z.string(),
  /** The label of the view that shows it, and its place there. */
  view: z.string(),
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
});

export type LayoutFault = z.infer<typeof layoutFaultSchema>;

/** As findings. With a baseline's faults, those that it did not have are marked. */
export function layoutFindings(
  faults: readonly LayoutFault[] = [],
  known?: readonly LayoutFault[],
) {
  const left = known?.map(({ text }) => text);
  return faults.map((fault) => {
    const at = left?.indexOf(fault.text) ?? -1;
    if (at >= 0) left?.splice(at, 1);
    return { kind: 'layout' as const, ...fault, isNew: (left && at < 0) || undefined };
  });
}
