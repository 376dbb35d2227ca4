import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator, Page, PlaywrightTestConfig, TestInfo } from '@playwright/test';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { isLocator, readOptions } from './ask-options.js';
import type { TestAttempt } from './test-attempt.js';

const TOLERANCES = ['threshold', 'maxDiffPixels', 'maxDiffPixelRatio'] as const;
const TOLERANCE_NOTICE = `toHaveScreenshot needs no tolerance, so ${TOLERANCES.join(', ')} are ignored. Noise is told from a change without one, and a reviewer sees each change once.`;

const names = z.union([z.string(), z.array(z.string())]);
const amount = z.number().optional().describe('a number');

const schema = z.object({
  name: names.optional().describe('a file name'),
  animations: z.enum(['disabled', 'allow']).optional().describe('"disabled"'),
  caret: z.enum(['hide', 'initial']).optional().describe('"hide"'),
  clip: z.unknown().optional(),
  fullPage: z.boolean().optional().describe('true or false'),
  mask: z.array(z.custom<Locator>(isLocator)).optional().describe('a list of locators'),
  maskColor: z.string().optional().describe('a CSS colour'),
  omitBackground: z.boolean().optional().describe('false'),
  scale: z.enum(['css', 'device']).optional().describe('"css"'),
  signal: z.instanceof(AbortSignal).optional().describe('an AbortSignal'),
  stylePath: names.optional().describe('a file, or a list of files'),
  timeout: amount,
  threshold: amount,
  maxDiffPixels: amount,
  maxDiffPixelRatio: amount,
});

export type ScreenshotOptions = Omit<z.infer<typeof schema>, 'stylePath'> & { stylePath: string[] };

/** A test is not told its `expect` settings, so they are read from the config that is loaded. */
async function configuredOptions({ config: { configFile }, project }: TestInfo) {
  if (!configFile) return {};
  const loaded =
    createRequire(configFile).cache[configFile]?.exports ??
    (await import(pathToFileURL(configFile).href));
  const config: PlaywrightTestConfig = loaded.default ?? loaded;
  const own = config.projects?.find(({ name = '' }) => name === project.name);
  const { stylePath = [], ...options } = (own?.expect ?? config.expect)?.toHaveScreenshot ?? {};
  const files = [stylePath].flat().map((file) => path.resolve(path.dirname(configFile), file));
  return { ...options, stylePath: files };
}

async function refusalOf(options: ScreenshotOptions, page: Page): Promise<string | undefined> {
  if (options.clip)
    return 'clip: a question is about a page or an element. Use expect(locator) for that part.';
  if (options.animations === 'allow')
    return 'animations: "allow": a screen is judged at rest. Take that option out.';
  if (options.caret === 'initial')
    return 'caret: "initial": a blinking caret would differ from run to run. Take that option out.';
  if (options.omitBackground)
    return 'omitBackground: a screen is judged as a person sees it. Take that option out.';
  if (options.scale === 'device' && (await page.evaluate(() => devicePixelRatio)) !== 1)
    return 'scale: "device": a picture has one pixel for each CSS pixel. Take that option out.';
  return undefined;
}

/** The call's options over the config's. Throws for one that a question cannot honour. */
export async function readScreenshotOptions(
  attempt: TestAttempt,
  page: Page,
  given: unknown,
): Promise<ScreenshotOptions> {
  const read = Object.entries(readOptions('toHaveScreenshot', schema, given));
  const merged: z.infer<typeof schema> = {
    ...(await configuredOptions(attempt.testInfo)),
    ...Object.fromEntries(read.filter(([, value]) => value !== undefined)),
  };
  const options = { ...merged, stylePath: [merged.stylePath ?? []].flat() };
  const refusal = await refusalOf(options, page);
  if (refusal) throw new UserError(`toHaveScreenshot cannot honour ${refusal}`);
  if (TOLERANCES.some((name) => options[name] !== undefined))
    await attempt.notice(TOLERANCE_NOTICE);
  return options;
}
