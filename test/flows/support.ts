import { compileFlow } from '../../src/scenarios/flows/compile.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';

export const FILE = 'flows/test.yaml';

export const SIGN_IN = `name: Sign in
steps:
  - navigate: /login
  - fill:
      selector: "#email"
      value: "ana@example.com"
  - click: "#submit"
  - waitFor: ".dashboard"
  - assert:
      selector: ".greeting"
      contains: "Hello"
`;

/** Compiles the first of some files that exist only in memory. A string is the one file. */
export function compile(given) {
  const files = typeof given === 'string' ? { [FILE]: given } : given;
  return compileFlow(Object.keys(files)[0], {
    read: (file) => files[file],
    exists: (file) => file in files,
  });
}

export function scenariosOf(given) {
  const flow = compile(given);
  return scenariosIn({
    file: FILE,
    path: FILE,
    text: flow.text,
    lineOf: (line) => flow.lines[line - 1].line,
    flow,
  });
}

export function textsOf(given) {
  return scenariosOf(given)[0].steps.map((step) => step.text);
}

export function problemsOf(given) {
  try {
    compile(given);
  } catch (error) {
    if (error.name !== 'UserError') throw error;
    return error.message.split('\n');
  }
  return [];
}

/** A flow whose first step is on line 2. */
export function flow(...steps) {
  return `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;
}
