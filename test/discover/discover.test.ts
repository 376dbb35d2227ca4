import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { projectWith, SMOKE } from '../support/project.js';

const page = (body) => `<!doctype html><title>Shop</title>${body}`;
const links = (...routes) => routes.map((route) => `<a href="${route}">more</a>`).join(' ');
const addresses = ({ json }) => json.screens.map(({ address }) => address);
const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();

describe('discover', () => {
  it('follows safe links, writes a flow, and keeps what the user makes of it', async () => {
    const outside = await projectWith();
    const items = [17, 18, 19, 20].map((id) => `/items/${id}`);
    const project = await projectWith({
      'site/index.html':
        page(`${links(...items, '/about', '/about?sort=up', '/gone', '/report.csv')}
        ${links('/logout', '/items/17/delete', '/away', '/bye', '/sly', '/faq', outside.url)}
        <script>onpagehide = () => navigator.sendBeacon('/saved'); if (window.SharedWorker) new SharedWorker('/w.js')</script>
        <a href="/x6" title="Delete">🗑</a> <a href="/x7">Sign out</a> <a href="/x8" data-method="post">Go</a>
        <a href="/x9"><i class="fa fa-trash"></i></a> <a href="/x10">🗑</a> <link rel="prefetch" href="/items/4/delete">
        <form method="post" action="/saved"><button>Save</button></form>`),
      'site/about.html': page(`<h1>About</h1><script>fetch('/seen', { method: 'POST' })</script>`),
      'site/w.js': `fetch('/saved', { method: 'POST' })`,
      'site/faq.html': page('<h1>Questions</h1>'),
      'site/sly.html': page(`<script>location = '/signout'</script>`),
      ...Object.fromEntries(items.map((route) => [`site${route}.html`, page('<h1>Item</h1>')])),
      'flows/home.yaml': 'steps:\n  - navigate: /\n',
    });
    project.routes['/away'] = redirect(outside.url);
    project.routes['/bye'] = redirect('/log-off');

    const first = await project.call(['discover', '--write', '--check', '--json']);
    expect(first.exitCode).toBe(1);
    expect(addresses(first)).toEqual(['/', '/items/17', '/about', '/faq']);
    expect(first.json).toMatchObject({
      broken: [{ route: '/gone', problem: 'HTTP 404' }],
      heldBack: ['GET /items/4/delete', 'POST /seen'],
    });
    expect(
      project.requests.filter((one) => /logout|signout|off|delete|x\d|saved|seen|19/.test(one)),
    ).toEqual([]);
    expect(outside.requests).toEqual([]);
    expect(project.ledgers()).toEqual([]);

    project.edit('flows/discovered.yaml', '  - { route: /faq }', '  # - { route: /faq }');
    project.edit('flows/discovered.yaml', 'look right', 'look tidy');
    project.edit(
      'site/about.html',
      /<script.*/.exec(project.read('site/about.html'))[0],
      links('/jobs'),
    );
    project.write({ 'site/jobs.html': page('<h1>Jobs</h1>') });
    const edited = project.read('flows/discovered.yaml');
    expect((await project.call(['discover', '--write'])).stdout).toContain('Added 1 screen');
    expect(project.read('flows/discovered.yaml').replace('  - { route: /jobs }\n', '')).toBe(
      edited,
    );
    const run = await project.run({ args: ['discovered'], answers: () => 'P' });
    expect(run.questions.map(({ description }) => description)).toEqual(
      ['/items/17', '/about', '/jobs'].map((route) => `Does ${route} look tidy?`),
    );

    const short = await project.call(['discover', '--check', '--limit', '1']);
    expect([short.exitCode, short.stdout]).toEqual([3, expect.stringContaining('limit of 1 page')]);

    project.routes['/gone'] = (_, response) => response.writeHead(500).end();
    const failed = await project.call(['discover', '--check']);
    expect([failed.exitCode, failed.output]).toEqual([3, expect.stringContaining('HTTP 500')]);
  });

  it("reads a published site's zipped sitemaps, and asks only the app", async () => {
    const xml = (root, item, paths) =>
      `<?xml version="1.0"?><${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${paths
        .map((one) => `<${item}><loc>https://docs.invalid/manual${one}</loc></${item}>`)
        .join('')}</${root}>`;
    const project = await projectWith({
      'site/robots.txt': 'Sitemap: https://docs.invalid/manual/maps.xml\n',
      'site/maps.xml': xml('sitemapindex', 'sitemap', ['/pages.xml.gz']),
      'site/pages.xml.gz': gzipSync(
        xml('urlset', 'url', ['/', '/delete-a-user', '/find?a=1&amp;b=2', '/7/delete']),
      ),
      'site/find.html': page('<h1>Find</h1>'),
      'site/delete-a-user.html': page(links('/unlisted')),
    });
    const found = await project.call(['discover', '--json']);
    expect([found.json.source, addresses(found)]).toEqual([
      'sitemap',
      ['/', '/delete-a-user', '/find?a=1&b=2'],
    ]);
    expect(found.json.notFollowed).toEqual(['/7/delete']);
  });

  it("lists a Storybook's stories, which wait for their play and fail with it", async () => {
    const entry = (id, type = 'story') => [id, { id, type }];
    const project = await projectWith({
      'site/index.json': {
        v: 5,
        entries: Object.fromEntries([entry('a--docs', 'docs'), entry('a--good'), entry('a--bad')]),
      },
      'site/iframe.html': page(`<p>Before</p><script>
        const told = {};
        window.__STORYBOOK_ADDONS_CHANNEL__ = { last: (event) => told[event] };
        setTimeout(() => {
          if (location.search.includes('bad')) told.playFunctionThrewException = [{ message: 'no button' }];
          else told.storyRendered = [document.querySelector('p').textContent = 'Played'];
        }, 300)</script>`),
    });
    await project.call(['discover', '--write']);
    project.edit(
      'flows/stories.yaml',
      '  - id: looks',
      '  - assert: { text: Played, timeout: 200 }\n  - id: looks',
    );
    const { rows } = await project.run({ env: SMOKE });
    expect(rows.map(({ verdict }) => verdict)).toEqual(['auto:pass', 'human:S', 'auto:fail']);
    expect(rows[2].notes).toContain('The story a--bad failed. Its play function threw: no button');
  });
});
