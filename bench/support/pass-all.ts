import { loadSettings } from '../../src/config/settings.js';
import { Inbox } from '../../src/run/inbox.js';

/** Answers every open question with P, without starting a command for each. */
export async function passAll(dir: string): Promise<void> {
  const inbox = new Inbox(loadSettings({ cwd: dir, env: {} }));
  for (const { id } of inbox.deferred()) await inbox.answer(id, { verdict: 'P' });
  inbox.close();
}
