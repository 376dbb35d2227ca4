// Bundles the React app and serves it on PORT, with an API that answers after a varying delay.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { buildSync } from 'esbuild';

const [bundle] = buildSync({
  entryPoints: [path.join(import.meta.dirname, 'react-app/src/main.tsx')],
  bundle: true,
  minify: true,
  write: false,
  logLevel: 'error',
  define: { 'process.env.NODE_ENV': '"production"' },
}).outputFiles;

const GOODS = ['Black tea', 'Oat flakes', 'Dark rye', 'Plum jam', 'Sea salt'];
const orders = Array.from({ length: 40 }, (_, index) => ({
  number: 101 + index,
  item: GOODS[index % GOODS.length],
  total: (4.5 + index * 1.25).toFixed(2),
}));

const FILES: Record<string, [type: string, body: string | Uint8Array]> = {
  '/app.js': ['text/javascript', bundle?.contents ?? ''],
  '/api/orders': ['application/json', JSON.stringify(orders)],
  '/busy.gif': [
    'image/gif',
    fs.readFileSync(path.join(import.meta.dirname, '../../test/fixtures/media/spin.gif')),
  ],
};
const PAGE =
  '<!doctype html><html lang="en"><title>Pantry</title><div id="root"></div><script src="/app.js"></script>';

http
  .createServer((request, response) => {
    const [type, body] = FILES[request.url ?? ''] ?? ['text/html', PAGE];
    const delay = request.url?.startsWith('/api/') ? Math.random() * 400 : 0;
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), delay);
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
