import { render } from 'preact';
import { App } from './app.js';
import type { ReviewClient } from './client.js';
import { InView } from './in-view.js';
import { type Page, PageContext, type Slots } from './page-context.js';
import type { ReviewState } from './review-state.js';
import { ReviewStore } from './review-store.js';

/** Draws the review page into the body. */
export async function startPage(client: ReviewClient, slots: Slots = {}): Promise<void> {
  const draw = (state: ReviewState) =>
    render(
      <PageContext.Provider value={page}>
        <App state={state} />
      </PageContext.Provider>,
      document.body,
    );
  const store = new ReviewStore(client, { draw, inView: new InView() }, await client.loadDrafts());
  const page: Page = { client, store, slots };
  // A scroll event does not bubble.
  for (const type of ['scroll', 'visibilitychange'])
    document.addEventListener(type, () => store.countUnviewed(), true);
  window.addEventListener('resize', () => store.countUnviewed());
  window.addEventListener('focus', () => void store.reloadDrafts());
  client.watch((state) => store.takeState(state));
}
