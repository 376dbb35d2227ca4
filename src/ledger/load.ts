import { History } from './history.js';
import { ledgerFiles, readLedgerFile } from './reader.js';

export function loadHistory(projectDir: string): History {
  const history = new History();
  for (const file of ledgerFiles(projectDir)) history.addFile(file, readLedgerFile(projectDir, file));
  return history;
}
