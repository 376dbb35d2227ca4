// An id or a time is forgiven only with evidence that it is new in each run.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MadeIds } from '../../src/browser/events/made-ids.js';
import { blankBitmap, crop } from '../../src/core/bitmap.js';
import { formatOf } from '../../src/core/encoding.js';
import { isKeptSecret } from '../../src/core/redact.js';
import { freshIdsIn, routeOf, sameButForFreshIds } from '../../src/verdicts/changes/fresh-ids.js';
import { holds } from '../support/property.js';

const [THEN, NOW] = [Date.UTC(2031, 1, 3, 12), Date.UTC(2031, 4, 20, 12)];

function isForgiven(before, after, made = [[], []]) {
  const [judged, current] = [
    freshIdsIn(before, made[0], [THEN]),
    freshIdsIn(after, made[1], [NOW]),
  ];
  return sameButForFreshIds({ freshIds: judged }, { freshIds: current })(
    routeOf(before),
    routeOf(after),
  );
}

test('no other number or word in a link is forgiven, whatever it looks like', () => {
  const lead = fc.constantFrom(
    'tel:',
    '/pay?amount=',
    '/product/',
    'https://docs.example/d/',
    '/iban/DE',
  );
  const word = fc.oneof(
    fc.stringMatching(/^[3-9]\d{0,21}$/),
    fc.stringMatching(/^[3-9A-Za-z]{16,26}$/),
  );
  holds(
    lead,
    word,
    word,
    (start, one, other) => isForgiven(start + one, start + other) === (one === other),
  );
});

test('the time is forgiven in any usual spelling, but no other date is', () => {
  const spellings = [
    (ms) => String(ms),
    (ms) => String(ms / 1000),
    (ms) => new Date(ms).toISOString(),
    (ms) => encodeURIComponent(new Date(ms).toISOString()),
    (ms) => new Date(ms).toISOString().slice(0, 10),
    (ms) => new Date(ms).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_'),
    (ms) => new Date(ms).toLocaleString('en-US'),
    (ms) => new Date(ms).toLocaleString('de-DE'),
  ];
  for (const spell of spellings) {
    expect(isForgiven(`/a?t=${spell(THEN)}`, `/a?t=${spell(NOW)}`), spell(NOW)).toBe(true);
    expect(isForgiven(`/a?t=${spell(THEN)}`, `/b?t=${spell(NOW)}`), spell(NOW)).toBe(false);
    expect(
      isForgiven(`/a?t=${spell(THEN)}`, `/a?t=${spell(NOW - 9 * 86_400_000)}`),
      spell(NOW),
    ).toBe(false);
  }
});

test('an id is forgiven only if each run made its own', () => {
  expect(isForgiven('/orders/7/edit', '/orders/8/edit', [['7'], ['8']])).toBe(true);
  expect(isForgiven('/orders/7/edit', '/orders/1/edit', [['7'], ['8']])).toBe(false);
  expect(isForgiven('/orders/17', '/orders/18', [['7'], ['8']])).toBe(false);
  // A pass that lists no fresh ids is taken at today's word.
  const isSame = sameButForFreshIds({}, { freshIds: ['8'] });
  expect(
    ['/orders/7', '/orders/undefined', '/orders/7/x'].map((was) => isSame(was, '/orders/8')),
  ).toEqual([true, false, false]);
});

test.for([
  [
    'a new thing',
    {
      body: '{"data":{"id":71,"amount":129900,"productId":55,"items":[{"id":9}]}}',
      sent: 'product=55',
    },
    ['71'],
  ],
  [
    'a redirect',
    { status: 303, location: 'http://app:3000/orders/k3j5h7g9f1d2s4a6/' },
    ['k3j5h7g9f1d2s4a6'],
  ],
  ['a 201 whose id was also sent', { status: 201, body: '{"id":2}', sent: 'count=2' }, ['2']],
  [
    'a GraphQL query',
    { sent: '{"query":"query { product { id } }"}', body: '{"data":{"product":{"id":5}}}' },
    [],
  ],
  ['a GET', { method: 'GET', body: '{"id":5}' }, []],
  ['a refusal', { status: 409, body: '{"id":5}' }, []],
])('the ids that are made by %s', ([, exchange, ids]) => {
  const made = new MadeIds();
  made.add({ method: 'POST', sent: '', status: 200, body: '', ...exchange });
  expect([...made.ids]).toEqual(ids);
});

test('a remembered value is a secret by its name, its path or its look', () => {
  const random = 'a1b2c3d4e5f6a7b8c9d0e1f2';
  const secrets = [
    ['abcd', 'accessToken'],
    ['abcd', 't', 'data.access_token'],
    ['abcd', 'jwt'],
    [random, 'value'],
  ];
  const others = [
    ['$13.49', 'total'],
    [random, 'order', 'data._id'],
    ['Ana Author', 'author'],
    [`/o/${random}`, 'link'],
  ];
  expect(secrets.filter(([value, ...names]) => !isKeptSecret(value, names))).toEqual([]);
  expect(others.filter(([value, ...names]) => isKeptSecret(value, names))).toEqual([]);
});

test("a text file's format names all that decoding takes away", () => {
  const text = 'name,price\nCafé crème brûlée,4\n';
  const files = [
    Buffer.from(text),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(text.replaceAll('\n', '\r\n')),
    Buffer.from(text, 'latin1'),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ];
  expect(files.map(formatOf)).toEqual([
    'UTF-8, no BOM, LF line ends',
    'UTF-8, a BOM, LF line ends',
    'UTF-8, no BOM, CRLF line ends',
    'Windows-1252, no BOM, LF line ends',
    'UTF-16LE, a BOM, LF line ends',
  ]);
});

test('any box can be cut from a picture, also one that lies outside it', () => {
  const [place, length] = [fc.integer({ min: -40, max: 40 }), fc.nat(30)];
  holds(fc.record({ x: place, y: place, width: length, height: length }), (box) => {
    return crop(blankBitmap(20, 10), box).data.length === box.width * box.height * 4;
  });
});
