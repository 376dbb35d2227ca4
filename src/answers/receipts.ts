import { plural } from '../core/text.js';
import type { Receipt } from './record.js';

export function refusalsIn(receipts: readonly Receipt[]) {
  return receipts.filter((receipt) => receipt.result === 'refused');
}

/** "3 answers recorded, 1 recorded before, 2 refused". */
export function countReceipts(receipts: readonly Receipt[]): string {
  const count = (result: Receipt['result']) =>
    receipts.filter((receipt) => receipt.result === result).length;
  return [
    `${plural(count('recorded'), 'answer')} recorded`,
    count('repeated') > 0 && `${count('repeated')} recorded before`,
    count('refused') > 0 && `${count('refused')} refused`,
  ]
    .filter(Boolean)
    .join(', ');
}
