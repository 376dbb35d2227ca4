import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findInjections } from '../../src/workflow/scan/injection.js';
import { findSecrets } from '../../src/workflow/scan/secrets.js';
import { parseSource } from '../../src/workflow/scan/source.js';
import { AWS_KEY_ID, GENERATED, GITHUB_TOKEN, privateKey, STRIPE_KEY } from './samples.js';

const brief = (findings) => findings.map(({ severity, rule }) => `${severity} ${rule}`).join(', ');

describe('injection', () => {
  const SHELL = "import cp, { exec, execFile, spawn } from 'node:child_process';\n";
  const found = (code, file = 'src/a.tsx') => {
    const source = parseSource(file, code);
    expect(source.problem).toBeUndefined();
    return brief(findInjections(source));
  };

  test.each([
    ['high sql', 'app.get("/", (req) => db.query("SELECT * FROM " + req.query.table))'],
    [
      'high sql',
      'function find(id) { const sql = `SELECT * FROM users WHERE id = ${id}`; return db.query(sql); }',
    ],
    [
      'high sql',
      'function f(req) { const { name } = req.body; let q = "DELETE FROM a"; q += ` WHERE b = ${name}`; db.run(q); }',
    ],
    [
      'high sql',
      "const f = (name) => pool.query({ text: `UPDATE users SET name = '${name.trim()}'` })",
    ],
    ['high sql', 'const f = (req) => knex("a").whereRaw(`id = ${req.params.id}`)'],
    [
      'high sql',
      'const f = ({ query }, req) => db.query(`SELECT a FROM b LIMIT ${req.query.count}`)',
    ],
    ['high sql', 'app.get("/", (req) => db.query(req.body.sql))'],
    ['medium sql', 'const f = (table) => db.query(`SELECT * FROM ${table}`)'],
    [
      'medium sql',
      'function f(req) { const { by } = req.query; if (!COLUMNS.includes(by)) return; db.all(`SELECT a FROM b ORDER BY ${by}`); }',
    ],
    ['high shell', `${SHELL}app.get('/', (req) => exec('ls ' + req.query.dir))`],
    ['high shell', `${SHELL}export function list(dir) { cp.execSync(\`ls \${dir}\`); }`],
    [
      'high shell',
      "const run = util.promisify(require('child_process').exec); exports.a = (to) => run(`ping ${to}`);",
    ],
    [
      'high shell',
      "const { exec: sh } = require('child_process'); const a = (req) => sh(req.body.line);",
    ],
    ['high shell', `${SHELL}const f = (req) => spawn('ls', [req.body.dir], { shell: true })`],
    ['high shell', `${SHELL}const f = (req) => execFile('sh', ['-c', req.body.line])`],
    ['medium shell', `${SHELL}function list(dir) { exec(\`ls \${dir}\`); }`],
    ['medium shell', `${SHELL}export const run = (line) => exec(line)`],
    ['high html', 'el.innerHTML = new URLSearchParams(location.search).get("q")'],
    ['high html', 'app.get("/", (req, res) => res.send(`<h1>${req.query.name}</h1>`))'],
    [
      'high html',
      'export function greet(el, name) { el.insertAdjacentHTML("beforeend", "<b>" + name + "</b>"); }',
    ],
    ['medium html', 'const Post = ({ body }) => <p dangerouslySetInnerHTML={{ __html: body }} />'],
    ['high code', 'const f = (req) => eval(req.body.formula)'],
  ])('%s: %s', (expected, code) => {
    expect(found(code)).toBe(`${expected}-injection`);
  });

  test.each([
    'const f = (id) => db.query("SELECT * FROM users WHERE id = ?", [id])',
    'const f = (id) => db.query(sql`SELECT * FROM users WHERE id = ${id}`)',
    'const f = (id: number) => db.query(`SELECT * FROM users WHERE id = ${id}`)',
    'const f = (req) => db.query(`SELECT * FROM users WHERE id = ${Number(req.params.id)}`)',
    'const TABLE = "users"; db.query(`SELECT * FROM ${TABLE}`)',
    'const f = (req) => { const by = { a: "name" }[req.query.by]; db.query(`SELECT a FROM b ORDER BY ${by}`); }',
    'const f = (name) => log(`Select one from ${name}`) // db.query("SELECT * FROM a WHERE b = " + name)',
    'const f = (req) => cache.get(req.params.id) + /a/.exec(req.url) + pattern.exec(`a ${req.url}`) + search.query(req.query.q)',
    'import { exec } from "./mine"; const f = (req) => exec(`ls ${req.query.dir}`)',
    `${SHELL}const f = (req) => execFile('ls', [req.query.dir])`,
    `${SHELL}export const stop = (pid) => exec(\`kill \${pid}\`)`,
    'el.innerHTML = ""; el.innerHTML = `<b>${escapeHtml(location.hash)}</b>`; el.textContent = location.hash',
    'const f = (req, res) => res.send(req.body) + res.send(`<p>${req.body.items.length}</p>`)',
    'const name = location.hash; { const name = "shop"; el.innerHTML = name; }',
  ])('nothing in: %s', (code) => {
    expect(found(code)).toBe('');
  });

  test('a value that is cleaned on the way, or sits in a test, is not high', () => {
    expect(found('let q = location.hash; q = clean(q); el.innerHTML = q;')).toBe(
      'medium html-injection',
    );
    expect(found('el.innerHTML = location.hash', 'test/a.js')).toBe('low html-injection');
  });

  test('Vue and Svelte markup, with its line', () => {
    const vue = parseSource(
      'a.vue',
      '<template>\n<p v-html="body" />\n<p v-html="sanitize(body)" />\n</template>',
    );
    expect(findInjections(vue)).toMatchObject([{ line: 2, severity: 'medium' }]);
    expect(found('{@html body}', 'a.svelte')).toBe('medium html-injection');
  });

  test('variables that feed each other, and very long sums, come to an end', () => {
    const doubling = Array.from({ length: 60 }, (_, n) => `const a${n + 1} = a${n} + a${n};`).join(
      '',
    );
    expect(found(`let a0 = b, b = a0; ${doubling} el.innerHTML = a60;`)).toBe(
      'medium html-injection',
    );
    expect(found(`el.innerHTML = ${'"a" + '.repeat(1500)} b`)).toBe('medium html-injection');
  });
});

describe('secrets', () => {
  const assign = (name, value) => `const ${name} = '${value}';`;
  const url = (password, host) => `DB=postgres://shop:${password}@${host}/shop`;

  test.each([
    ['critical secret', 'src/a.js', assign('token', GITHUB_TOKEN)],
    ['critical secret', 'test/a.test.js', `// ${GITHUB_TOKEN}`],
    ['critical secret', 'src/a.js', assign('key', STRIPE_KEY)],
    ['critical secret', 'deploy.pem', privateKey()],
    ['medium secret', 'test/fixtures/server.pem', privateKey()],
    ['high secret', 'src/a.js', assign('id', AWS_KEY_ID)],
    ['high secret', '.env', url(GENERATED, 'db.shop.internal')],
    ['high hard-coded-secret', 'src/a.ts', assign('apiKey', GENERATED)],
    [
      'high hard-coded-secret',
      'src/a.ts',
      `const secret = process.env.JWT_SECRET || '${GENERATED}';`,
    ],
    ['high hard-coded-secret', 'src/a.ts', assign('dbPassword', ['Winter', '2031!'].join(''))],
    ['high hard-coded-secret', 'app.json', `{ "client_secret": "${GENERATED}" }`],
    ['high hard-coded-secret', '.env.production', `API_KEY=${GENERATED}`],
    ['high hard-coded-secret', 'settings.py', `SECRET_KEY = "${GENERATED}"`],
    ['medium hard-coded-secret', 'README.md', assign('apiKey', GENERATED)],
    ['medium hard-coded-secret', 'src/a.test.ts', assign('apiKey', GENERATED)],
    ['', 'src/a.js', assign('apiKey', 'your-api-key-goes-here-1')],
    ['', 'src/a.js', 'const apiKey = process.env.API_KEY; const password = `${prefix}12345`;'],
    [
      '',
      'src/a.js',
      "({ password: 'Password', token: 'keyword.operator.es6', ACCESS_TOKEN: 'oauth2_access_token' })",
    ],
    ['', 'src/a.js', `${assign('nextPageToken', GENERATED)} ${assign('checksum', GENERATED)}`],
    ['', 'ci.yml', 'token: ${{ secrets.TOKEN }}\npassword: $DB_PASSWORD_2'],
  ])('%s in %s (%#)', async (expected, file, text) => {
    expect(brief(await findSecrets(file, text))).toBe(expected);
  });

  test('a connection string for a local database is not high', async () => {
    expect(brief(await findSecrets('compose.yml', url('postgres', 'localhost')))).not.toMatch(
      /high|critical/,
    );
  });

  test('a token is found on its line in any text, and never quoted', async () => {
    const lines = fc.array(fc.string({ maxLength: 30 }), { maxLength: 5 });
    const isFound = async (before, after) => {
      const findings = await findSecrets(
        'notes.js',
        [...before, GITHUB_TOKEN, ...after].join('\n'),
      );
      expect(findings).toContainEqual(
        expect.objectContaining({ line: before.length + 1, severity: 'critical' }),
      );
      expect(JSON.stringify(findings)).not.toContain(GITHUB_TOKEN.slice(4, 12));
    };
    await fc.assert(fc.asyncProperty(lines, lines, isFound), { seed: 7, numRuns: 50 });
  });
});

test.each([
  ["jwt.sign({ id, roles: ['a', 'b'] }, 'literal', { expiresIn: '1h' })", 'high hard-coded-secret'],
  ["const key = process.env.KEY || 'literal';", 'high hard-coded-secret'],
  ['const key = process.env.JWT_SECRET ?? "changeme";', 'high hard-coded-secret'],
  ["fetch(url, { headers: { Authorization: 'Bearer abc123def456' } })", 'high hard-coded-secret'],
  [
    'app.get("/", (req) => users.find({ $where: `this.name == "${req.query.name}"` }))',
    'high nosql-injection',
  ],
  ["jwt.sign({ role: 'a', name: 'literal' }, key, 'x')", ''],
  [
    "const key = process.env.CACHE_KEY || 'todos', port = process.env.PORT || '3000', k = process.env.KEY || '';",
    '',
  ],
  [
    "const headers = { Authorization: `Bearer ${token}`, Other: 'Bearer ' + token, hint: 'Bearer token' };",
    '',
  ],
  ["users.find({ $where: 'this.age > 17' })", ''],
])('%s gives %j', async (code, expected) => {
  expect(
    brief([
      ...(await findSecrets('src/a.js', code)),
      ...findInjections(parseSource('src/a.js', code)),
    ]),
  ).toBe(expected);
});
