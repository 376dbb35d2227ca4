// Whether a role has what it needs to sign in.
import { credentialVariables } from '../config/variables.js';
import type { Env } from '../core/host.js';
import { registry } from './registry.js';

/** Those of the two usual variables that are not set. */
export function unsetCredentials(role: string, env: Env): string[] {
  return Object.values(credentialVariables(role)).filter((name) => !env[name]);
}

function prefixOf(role: string): string {
  return credentialVariables(role).email.replace(/EMAIL$/, '');
}

/** Only the handler knows what it reads: a password alone, a user name, or a token. */
function hasAnyCredential(role: string, env: Env): boolean {
  return Object.entries(env).some(([name, value]) => value && name.startsWith(prefixOf(role)));
}

export interface Credentials {
  /** An email address or a user name. Some apps ask for a password alone. */
  name: string | undefined;
  password: string;
  variables: { name: string; password: string };
}

/** What is typed into the app's form where there is no handler. Undefined with no password. */
export function credentialsOf(role: string, env: Env): Credentials | undefined {
  const variables = credentialVariables(role);
  const other = `${prefixOf(role)}USERNAME`;
  const name = env[variables.email] || !env[other] ? variables.email : other;
  const password = env[variables.password];
  return password
    ? { name: env[name], password, variables: { name, password: variables.password } }
    : undefined;
}

/** Why the sign-in step could not run for this role. */
export function signInProblem(role: string, env: Env): string | undefined {
  const unset = unsetCredentials(role, env);
  if (!registry.signIn)
    return unset.length < 2 && !credentialsOf(role, env)
      ? `Cannot sign in as "${role}": it has no password. Set ${unset.join()} in .env.local, or call setSignInHandler in a file under support/.`
      : undefined;
  if (hasAnyCredential(role, env)) return undefined;
  return `Cannot sign in as "${role}": it has no credentials. Set ${unset.join(' and ')} in .env.local. If the handler needs neither, set any variable that starts with ${prefixOf(role)}. For an app with no sign-in, remove the call to setSignInHandler.`;
}
