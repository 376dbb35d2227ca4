// What one scenario's sign-in leaves behind, for others with the same role to start from.
import type { SignIn } from './protocol.js';
import type { ScenarioWorld } from './world.js';

export async function saveSignIn({ context, page }: ScenarioWorld): Promise<SignIn> {
  return {
    state: await context.storageState({ indexedDB: true }),
    // A page with no origin has no storage to read.
    sessionStorage: await page
      .evaluate(() => Object.entries<string>(sessionStorage))
      .catch(() => []),
    landedOn: page.url(),
  };
}

/**
 * The context has the rest of the state already. Session storage belongs to a tab, and Playwright
 * does not carry it.
 */
export async function resumeSignIn({ page }: ScenarioWorld, signIn: SignIn): Promise<void> {
  if (signIn.sessionStorage.length === 0) return void (await page.goto(signIn.landedOn));
  const restoring = await page.addInitScript(
    ({ origin, entries }) => {
      if (location.origin === origin)
        for (const [key, value] of entries) sessionStorage.setItem(key, value);
    },
    { origin: new URL(signIn.landedOn).origin, entries: signIn.sessionStorage },
  );
  await page.goto(signIn.landedOn);
  // Or it would sign the user in again after a sign-out.
  await restoring.dispose();
}
