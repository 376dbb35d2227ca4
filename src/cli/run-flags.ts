import type { Format } from '../runner/formats/formats.js';
import type { Loader } from '../runner/worker-launch.js';
import type { SelectionFlags } from './selection-flags.js';

export interface RunFlags extends SelectionFlags {
  workers?: number | 'auto';
  shard?: { index: number; total: number };
  retry: number;
  failed?: boolean;
  defer?: boolean;
  demo?: boolean;
  trace?: boolean;
  watch?: boolean;
  format?: Format[];
  loader: Loader;
}
