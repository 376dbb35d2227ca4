// Opens one story of a Storybook, version 7 or later.
import { UserError } from '../../core/errors.js';
import { visit } from '../navigation.js';
import type { ScenarioSession } from '../scenario-session.js';

type Told = { message?: string; title?: string; description?: string };

interface StoryWindow {
  /** `last` gives the arguments with which an event was last sent. */
  __STORYBOOK_ADDONS_CHANNEL__?: { last(event: string): (Told | Told[])[] | undefined };
}

/** Runs in the page. Undefined while the story is still being drawn or played. */
function storyEnding(): { failure?: string } | undefined {
  const channel = (window as StoryWindow).__STORYBOOK_ADDONS_CHANNEL__;
  const failures = {
    playFunctionThrewException: 'Its play function threw',
    unhandledErrorsWhilePlaying: 'An error went uncaught while it played',
    storyThrewException: 'It threw as it was drawn',
    storyErrored: 'It could not be drawn',
    storyMissing: 'The Storybook could not load a story of that id',
    configError: "The Storybook's preview could not load",
  };
  for (const [event, what] of Object.entries(failures)) {
    const told = channel?.last(event)?.flat();
    // Testing Library adds the whole DOM after a blank line.
    const why = (told?.[0]?.message ?? told?.[0]?.title)?.split('\n\n')[0];
    if (told) return { failure: why ? `${what}: ${why}` : `${what}.` };
  }
  // This follows the play function. `storyFinished` would also report an addon's findings.
  return channel?.last('storyRendered') ? {} : undefined;
}

export async function openStory(session: ScenarioSession, id: string, timeout: number) {
  await visit(session, `/iframe.html?id=${encodeURIComponent(id)}&viewMode=story`, { timeout });
  if (session.faults.hasFailedPage)
    return session.tell("a story opens only where the base URL is a Storybook's");
  const ending = await session.world.page
    .waitForFunction(storyEnding, undefined, { timeout, polling: 50 })
    .catch((error: Error) => {
      if (error.name !== 'TimeoutError') throw error;
      throw new UserError(
        `The story ${id} did not finish within ${timeout} ms. Check that the base URL is a Storybook's, or give the step a longer timeout.`,
      );
    });
  const failure = (await ending.jsonValue())?.failure;
  if (failure) throw new UserError(`The story ${id} failed. ${failure}`);
}
