import type { SignIn } from '../browser/protocol.js';
import { whenAborted } from '../system/waiting.js';

/**
 * Each role's signed-in state. It lives in memory only, so it reaches no file and is gone with the
 * run.
 */
export class SharedSignIns {
  private readonly roles = new Map<
    string,
    { ready: Promise<SignIn | undefined>; share(signIn: SignIn | undefined): void }
  >();
  private readonly unshared = new Set<string>();

  /**
   * Undefined means that the caller must sign in. If it ends without sharing, the next caller gets
   * the turn.
   */
  async claim(role: string, callerEnded: AbortSignal): Promise<SignIn | undefined> {
    for (let claim = this.roles.get(role); claim; claim = this.roles.get(role)) {
      const signIn = await claim.ready;
      if (signIn || this.unshared.has(role)) return signIn;
      if (this.roles.get(role) === claim) this.roles.delete(role);
    }
    let share: (signIn: SignIn | undefined) => void = () => {};
    const ready = new Promise<SignIn | undefined>((resolve) => {
      share = resolve;
    });
    this.roles.set(role, { ready, share });
    void whenAborted(callerEnded).then(share);
    return undefined;
  }

  /** Without a state, every later caller must sign in, and none waits for another. */
  share(role: string, signIn: SignIn | undefined): void {
    if (!signIn) this.unshared.add(role);
    this.roles.get(role)?.share(signIn);
  }
}
