import { feature } from '../support/project.js';

const stepIn = (name) => `When('a ${name} step', () => void out.c.red(''));\n`;
const IMPORTS =
  "import { When } from '@cucumber/cucumber';\nimport { out } from 'cabinet-verify';\n";
const REQUIRES =
  "const { When } = require('@cucumber/cucumber');\nconst { out } = require('cabinet-verify');\n";

/**
 * Steps in every kind of module, with the imports that TypeScript users write. `type` is the
 * package's.
 */
export function glueOfEveryKind(type) {
  return {
    'features/kinds.feature': feature({
      Kinds: [
        'When I navigate to "/"',
        ...['ts', 'js', 'mts', 'cts'].map((name) => `And a ${name} step`),
        'Then check "9 heading"',
      ],
      Again: ['When a ts step'],
    }),
    'lib/words.ts': "export enum Word { Welcome = 'Welcome' }\n",
    'support/world.ts': `import { setWorldConstructor } from '@cucumber/cucumber';
import { CabinetVerifyWorld } from 'cabinet-verify';
export class Shop extends CabinetVerifyWorld { cart: string[] = []; }
setWorldConstructor(Shop);\n`,
    'steps/kinds.ts': `import { When } from '@cucumber/cucumber';
import { expect } from '@playwright/test';
import { autoCheck, registerCheck } from 'cabinet-verify';
import { Word } from '../lib/words';
import { Shop } from '../support/world.js';
When('a ts step', function (this: Shop) {
  return autoCheck(this, '8 one-world', () => expect(this).toBeInstanceOf(Shop));
});
registerCheck('9 heading', ({ page }) => expect(page.locator('h1')).toHaveText(Word.Welcome));\n`,
    'steps/plain.js': (type === 'module' ? IMPORTS : REQUIRES) + stepIn('js'),
    'steps/module.mts': IMPORTS + stepIn('mts'),
    'steps/common.cts': IMPORTS + stepIn('cts'),
    // A bundler's settings, which Node cannot run on.
    'tsconfig.json': {
      compilerOptions: {
        module: 'preserve',
        moduleResolution: 'bundler',
        target: 'es2022',
        strict: true,
        noEmit: true,
        skipLibCheck: true,
      },
    },
  };
}
