import { render } from 'preact';
import { App } from './app.js';
import { Client } from './client.js';
import { ReviewStore } from './review-store.js';

const client = new Client();
const store: ReviewStore = new ReviewStore(client, {
  draw: (state) => render(<App store={store} state={state} />, document.body),
  // Nobody can judge a picture that is not there yet.
  isLoading: () =>
    [...document.querySelectorAll<HTMLImageElement>('#canvas img')].some(
      (image) => !image.complete,
    ),
});

// The time to look starts when the picture is there, and when the reviewer comes back to this tab.
document.addEventListener(
  'load',
  ({ target }) => (target as Element).closest?.('#canvas') && store.clock.restart(),
  true,
);
document.addEventListener('visibilitychange', () =>
  document.hidden ? store.saveIssue() : store.clock.restart(),
);
window.addEventListener('beforeunload', (event) => {
  store.saveIssue();
  if (client.unsaved > 0) event.preventDefault();
});
void store.watchServer();
