import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { onlyReads } from '../../src/discover/read-only.js';
import { kindOf, routeOf } from '../../src/discover/routes.js';
import { Sample } from '../../src/discover/sample.js';
import { withRows } from '../../src/discover/screens-flow.js';
import { mayChangeData, mayChangeDataThoughListed } from '../../src/discover/unsafe-links.js';

describe('the rules of discover', () => {
  it.each([
    ['/items/17/edit?from=list', '/items/:id/edit'],
    ['/o/3f2a9c1e-0b7d-4c55-9e21-7a6b5c4d3e2f/', '/o/:id'],
    ['/?x=1#/orders/ORD-12', '/#/orders/:id'],
    ['/index.php?page=about&sort=up', '/?page=about'],
    ['/list?page=2', '/list'],
    ['/docs/oauth2/index.html', '/docs/oauth2'],
  ])('takes %s for a page of the kind %s', (route, kind) => expect(kindOf(route)).toBe(kind));

  it("opens a sitemap's article about deleting, but no address that deletes", () => {
    const routes = ['/guide/delete-a-file', '/items/1/delete', '/remove?item=a', '/logout'];
    expect(routes.map(mayChangeDataThoughListed)).toEqual([false, true, true, true]);
  });

  it("keeps each of a small site's top pages, and each tab, though their markup is the same", () => {
    const sample = new Sample();
    const names = [...'abcdefghijkl'];
    const routes = [...names.map((name) => `/${name}x`), '/docs/ax?tab=billing'];
    const articles = names.map((name) => `/docs/${name}x`);
    for (const route of [...articles, ...routes]) sample.learn(route);
    for (const route of [...articles, ...routes]) sample.add(route, new Set(['main']));
    expect(sample.screens.map(({ address }) => address)).toEqual([
      ...articles.slice(0, 2),
      ...routes,
    ]);
  });

  it('knows no route outside the base URL', () => {
    const others = ['http://app/pr-70', 'http://app:81/pr-7', 'https://app/pr-7', 'mailto:a@b'];
    expect(others.flatMap((url) => routeOf(url, 'http://app/pr-7') ?? [])).toEqual([]);
    expect(routeOf('http://app/pr-7/a?b#c', 'http://app/pr-7')).toBe('/a?b');
  });

  it('shuns links that may act, and no others', () => {
    const acting = [
      '/users/sign_out',
      '/a?do=deleteUser',
      '/a/%64elete',
      '/a?_wpnonce=1',
      '/n/7/archive',
    ];
    const plain = ['/blog/archive', '/deleted-items', '/catalog-outlet', '/markdown', '/user/add/'];
    expect([...acting, ...plain].filter((route) => mayChangeData(route))).toEqual(acting);
    expect(mayChangeData('/7', { labels: ['Löschen'] })).toBe(true);
  });

  it('opens a few of a thousand articles, and every section', () => {
    const sample = new Sample();
    const articles = Array.from({ length: 1000 }, (_, at) => `/blog/post-${at}`);
    const sections = [...'abcdefghijkl'].map((letter) => `/settings/${letter}x`);
    const routes = [...articles, ...sections].filter((route) => sample.learn(route));
    const opened = routes.filter((route) => {
      if (sample.standInFor(route)) return false;
      sample.add(route, new Set([route.startsWith('/blog') ? 'article' : route]));
      return true;
    });
    expect(opened).toHaveLength(8 + sections.length);
    expect(sample.screens.map(({ address }) => address)).toEqual([
      ...articles.slice(0, 2),
      ...sections,
    ]);
  });

  it('adds any routes to any layout of examples, and loses nothing', () => {
    const layouts = [
      'examples:\n  - { route: /a, note: n } # mine\nsteps: [back]\n',
      'steps: [back]\nexamples:\n- route: /a\n  note: n',
      'examples: [{ route: /a, note: n }]\nsteps: [back]\n',
    ];
    const routes = fc.array(fc.webPath().map((path) => `/${path}`));
    fc.assert(
      fc.property(fc.constantFrom(...layouts), routes, (text, added) => {
        expect(parse(withRows('f', text, 'route', added))).toEqual({
          steps: ['back'],
          examples: [{ route: '/a', note: 'n' }, ...added.map((route) => ({ route, note: '' }))],
        });
      }),
      { seed: 1, numRuns: 60 },
    );
    expect(() => withRows('f', 'steps: [back]', 'route', ['/a'])).toThrow('stays as it is');
  });
});

it.for([
  ['/api', { query: 'query Cart($id: ID) { cart }', variables: {} }, true],
  ['/graphql', [{ query: '{ cart }' }, { query: 'query { me }' }], true],
  ['/graphql', [{ query: '{ cart }' }, { query: 'mutation { pay }' }], false],
  ['/graphql', [{ query: '{ cart }' }, { id: 'stored-mutation' }], false],
  ['/searches', { query: '{status: open}' }, false],
  ['/searches', { query: 'query letters' }, false],
  ['/searches', { name: 'Mine', query: 'query { me }' }, false],
])('a POST to %s with %j only reads: %s', ([route, body, reads]) => {
  const request = { method: () => 'POST', url: () => route, postData: () => JSON.stringify(body) };
  expect(onlyReads(request)).toBe(reads);
});
