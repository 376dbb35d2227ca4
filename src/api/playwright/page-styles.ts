import type { Page } from '@playwright/test';
import { inEachFrame } from '../../browser/capture/kit.js';
import { readUserText } from '../../system/user-text.js';

/** Runs in the page. An adopted sheet reaches shadow roots, and no Content Security Policy bars it. */
function adopt(css: string): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  }
  return () => {
    for (const root of roots)
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((one) => one !== sheet);
  };
}

/** Applies style sheets to every frame for as long as `work` takes. */
export async function withStyles(page: Page, files: string[], work: () => Promise<void>) {
  if (files.length === 0) return work();
  const css = files.map((file) => readUserText(file, file)).join('\n');
  const removers = await inEachFrame(page, (frame) => frame.evaluateHandle(adopt, css));
  try {
    await work();
  } finally {
    // A frame that has gone took its sheet with it.
    await Promise.allSettled(removers.map((handle) => handle.evaluate((remove) => remove())));
  }
}
