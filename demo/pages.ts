export interface Item {
  name: string;
  shelf: string;
  count: number;
  price: number;
}

export const SHELVES = ['Baking', 'Cooking', 'Drinks'];

const LOGO = `<svg class="logo" viewBox="0 0 24 24" aria-hidden="true"><path d="M7 2h10v3H7zM6 7h12l1 3v10a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V10z"/><path d="M8 12h8v5H8z" fill="#fff"/></svg>`;

const safe = (text: string) => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
const errorBox = (error?: string) => (error ? `<p class="error" role="alert">${error}</p>` : '');

function page(title: string, content: string, signedIn = true): string {
  const account = signedIn
    ? '<span class="greeting">Hello, Ana</span><a href="/logout">Sign out</a>'
    : '';
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title} · Larder</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/style.css"></head>
<body><header><a class="brand" href="/">${LOGO}Larder</a>${account}</header>${content}</body></html>`;
}

export function signInPage(error?: string): string {
  const content = `<main class="narrow"><form class="card" method="post" action="/login">
<h1>Welcome back</h1><p class="muted">Sign in to see what is on your shelves.</p>${errorBox(error)}
<label>Email <input id="email" name="email" type="email" autocomplete="off"></label>
<label>Password <input id="password" name="password" type="password"></label>
<button id="submit">Sign in</button></form></main>`;
  return page('Sign in', content, false);
}

function itemRow({ name, shelf, count, price }: Item): string {
  const stock =
    count > 1
      ? '<span class="badge">In stock</span>'
      : '<span class="badge low">Running low</span>';
  return `<tr><th scope="row">${safe(name)}</th><td>${shelf}</td><td>${stock}</td><td class="number">${count}</td><td class="number price">${price.toFixed(2)}</td></tr>`;
}

export function listPage(items: Item[], search: string, added: string | null): string {
  const shown = items.filter((item) => item.name.toLowerCase().includes(search.toLowerCase()));
  const content = `<main class="dashboard"><div class="title"><h1>Your pantry</h1>
<a class="button quiet" href="/items.csv">Download CSV</a><a class="button" href="/items/new">Add an item</a></div>
${added ? `<p class="notice" role="status">${safe(added)} was added.</p>` : ''}
<div class="card"><form role="search"><input name="q" aria-label="Search" placeholder="Search the shelves" value="${safe(search)}" autocomplete="off"></form>
<table><thead><tr><th>Item</th><th>Shelf</th><th>Stock</th><th class="number">Count</th><th class="number">Price</th></tr></thead>
<tbody>${shown.map(itemRow).join('')}</tbody></table>${shown.length === 0 ? '<p class="muted">Nothing matches.</p>' : ''}</div></main>`;
  return page('Your pantry', content);
}

export function addPage(error?: string): string {
  const content = `<main class="narrow"><form class="card" method="post"><h1>Add an item</h1>${errorBox(error)}
<label>Name <input name="name" autocomplete="off"></label>
<label>Shelf <select name="shelf">${SHELVES.map((shelf) => `<option>${shelf}</option>`).join('')}</select></label>
<label>Count <input name="count" inputmode="numeric" value="1"></label>
<label>Price <input name="price" inputmode="decimal" value="0.00"></label>
<button>Save</button></form></main>`;
  return page('Add an item', content);
}
