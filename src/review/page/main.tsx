import { render } from 'preact';
import { App } from './app.js';
import { Client } from './client.js';
import { ReviewStore } from './review-store.js';

const client = new Client();
const store: ReviewStore = new ReviewStore(client, {
  draw: (state) => render(<App store={store} state={state} />, document.body),
  // Nobody can judge a picture that is not there yet.
  isLoading: () => [...document.querySelectorAll<HTMLImageElement>('#canvas img')].some((image) => !image.complete),
});

window.addEventListener('beforeunload', (event) => client.unsaved > 0 && event.preventDefault());
void store.watchServer();
