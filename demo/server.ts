// Larder: the small app that our own walkthroughs verify. Each sign-in gets a pantry of its own.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { addPage, type Item, listPage, SHELVES, signInPage } from './pages.js';

const LOGIN = { email: 'ana@example.com', password: 'open-sesame' };
const STOCK: Item[] = [
  { name: 'Earl Grey tea', shelf: 'Drinks', count: 4, price: 4.5 },
  { name: 'Olive oil', shelf: 'Cooking', count: 1, price: 11.2 },
  { name: 'Risotto rice', shelf: 'Cooking', count: 3, price: 3.8 },
  { name: 'Rye flour', shelf: 'Baking', count: 6, price: 2.4 },
  { name: 'Wild honey', shelf: 'Baking', count: 1, price: 7.9 },
];
const pantries = new Map<string, Item[]>();

interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

const redirect = (location: string, headers = {}): Reply => ({
  status: 303,
  headers: { location, ...headers },
});

function signIn(form: URLSearchParams): Reply {
  if (form.get('email') !== LOGIN.email || form.get('password') !== LOGIN.password) {
    return { body: signInPage('That email and password do not match.') };
  }
  const session = randomUUID();
  pantries.set(session, [...STOCK]);
  return redirect('/items', { 'set-cookie': `session=${session}; Path=/; HttpOnly; SameSite=Lax` });
}

function addItem(items: Item[], form: URLSearchParams): Reply {
  const name = form.get('name')?.trim();
  const [count, price] = [Number(form.get('count')), Number(form.get('price'))];
  if (!name) return { body: addPage('Give the item a name.') };
  if (!(count >= 0 && price >= 0)) return { body: addPage('Count and price must be numbers.') };
  items.push({
    name,
    count,
    price,
    shelf: SHELVES.find((shelf) => shelf === form.get('shelf')) ?? 'Cooking',
  });
  return redirect(`/items?added=${encodeURIComponent(name)}`);
}

function exportCsv(items: Item[]): Reply {
  const rows = items.map(
    ({ name, shelf, count, price }) =>
      `"${name.replaceAll('"', '""')}",${shelf},${count},${price.toFixed(2)}\n`,
  );
  const headers = {
    'content-type': 'text/csv',
    'content-disposition': 'attachment; filename="pantry.csv"',
  };
  return { headers, body: `name,shelf,count,price\n${rows.join('')}` };
}

async function route(request: http.IncomingMessage): Promise<Reply> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://demo');
  const form = request.method === 'POST' ? new URLSearchParams(await text(request)) : undefined;
  const items = pantries.get(/session=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1] ?? '');
  if (pathname === '/style.css')
    return {
      headers: { 'content-type': 'text/css' },
      body: fs.readFileSync(new URL('style.css', import.meta.url), 'utf8'),
    };
  if (pathname === '/login') return form ? signIn(form) : { body: signInPage() };
  if (pathname === '/logout')
    return redirect('/login', { 'set-cookie': 'session=; Path=/; Max-Age=0' });
  if (!items) return redirect('/login');
  if (pathname === '/') return redirect('/items');
  if (pathname === '/items')
    return { body: listPage(items, searchParams.get('q') ?? '', searchParams.get('added')) };
  if (pathname === '/items/new') return form ? addItem(items, form) : { body: addPage() };
  if (pathname === '/items.csv') return exportCsv(items);
  return { status: 404, body: 'Not found' };
}

const port = Number(process.env.PORT ?? 4719);
http
  .createServer(async (request, response) => {
    const {
      status = 200,
      headers,
      body,
    } = await route(request).catch((): Reply => ({ status: 400 }));
    response
      .writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers })
      .end(body);
  })
  .listen(port, '127.0.0.1', () =>
    console.log(`Larder is at http://127.0.0.1:${port} (${LOGIN.email} / ${LOGIN.password})`),
  );
