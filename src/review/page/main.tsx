import { ServerClient } from './server-client.js';
import { startPage } from './start-page.js';

const client = new ServerClient();
window.addEventListener('beforeunload', (event) => {
  if (client.isBehind) event.preventDefault();
});
void startPage(client, {
  whenDone: () => (
    <p>
      To make the verdicts count in CI, run <code>cabinet-verify signoff</code> and commit.
    </p>
  ),
});
