// A server-rendered app with no scripts, which costs next to nothing to serve. It has the names
// that the journey uses.
import http from 'node:http';

const PACKAGES = [
  '@private/secret',
  'demo-alpha',
  'demo-beta',
  'demo-gamma',
  'demo-delta',
  'demo-epsilon',
];
const STYLE = `body { margin: 0; font: 16px/1.5 sans-serif; color: #1c2430 } main { padding: 16px 32px }
  header { background: #24467a; color: white; padding: 16px 32px } li { padding: 8px; border-bottom: 1px solid #ccd }
  form { display: inline } button { padding: 6px 14px }`;

function page(body: string): string {
  return `<!doctype html><html lang="en"><title>Packages</title><link rel="icon" href="data:,"><style>${STYLE}</style>
    <header>Packages</header><main>${body}</main>`;
}

/** A scroll area of 5,000 px square that fills the window, as a diagram editor has. */
function diagram(): string {
  const box = (at: number) =>
    `<p style="position: absolute; left: ${(at * 730) % 4800}px; top: ${at * 160}px; border: 1px solid; padding: 16px">Step ${at}</p>`;
  const boxes = Array.from({ length: 30 }, (_, at) => box(at)).join('');
  return `<div style="position: fixed; inset: 56px 0 0; overflow: auto"><div style="position: relative; width: 5000px; height: 5000px">${boxes}</div></div>`;
}

function contentOf({ pathname, searchParams }: URL, isSignedIn: boolean): string {
  if (pathname === '/diagram') return diagram();
  if (pathname === '/login')
    return `<form method="post"><input id="login--dialog-username" aria-label="Name">
      <input id="login--dialog-password" type="password" aria-label="Password">
      <button data-testid="login-dialog-form-login-button">Sign in</button></form>`;
  if (!isSignedIn) return '<a href="/login" data-testid="header--button-login">Sign in</a>';
  if (pathname === '/')
    return `<h1>All packages</h1><ul>${PACKAGES.map((name) => `<li><a href="/package?name=${name}">${name}</a>`).join('')}</ul>`;
  const name = PACKAGES.find((known) => known === searchParams.get('name'));
  return `<h1>${name}</h1><div role="tablist"><button role="tab" popovertarget="versions">Versions</button></div>
    <p data-testid="readme">Hello from ${name}.</p><ul id="versions" popover><li>1.0.0<li>0.9.0</ul>`;
}

http
  .createServer((request, response) => {
    if (request.method === 'POST')
      return response.writeHead(303, { location: '/', 'set-cookie': 'user=alice' }).end();
    const content = contentOf(
      new URL(request.url ?? '/', 'http://app'),
      request.headers.cookie === 'user=alice',
    );
    return response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
      .end(page(content));
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
