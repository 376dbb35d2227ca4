import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { rejectOnCloseOrTimeout } from '../../src/browser/close-or-timeout.js';
import { preflight } from '../../src/run/preflight.js';

test.each([
  ['100%', '100%'],
  ['p%40ss', 'p@ss'],
])('preflight signs in with the password %s of a URL', async (written, meant) => {
  const expected = `Basic ${Buffer.from(`ana:${meant}`).toString('base64')}`;
  const server = http.createServer(({ headers }, reply) =>
    reply.writeHead(headers.authorization === expected ? 200 : 401).end(),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  await preflight({ devStackUrl: `http://ana:${written}@${host}` });
  await expect(preflight({ devStackUrl: `http://ana:wrong@${host}` })).rejects.toThrow('HTTP 401');
});

test('browser work that never ends is given up at its limit, or when its page goes', async () => {
  const page = new EventEmitter();
  const frozen = (limitMs) =>
    rejectOnCloseOrTimeout(new Promise(() => {}), {
      what: 'taking the picture',
      source: page,
      event: 'close',
      limitMs,
    });
  await expect(frozen(5)).rejects.toThrow(
    'The browser gave no answer for 5 ms while taking the picture.',
  );
  const closing = frozen(60_000);
  page.emit('close');
  await expect(closing).rejects.toThrow('closed while taking the picture');
  expect(page.listenerCount('close')).toBe(0);
});
