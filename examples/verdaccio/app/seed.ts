import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

/** demo-beta comes last, so its URL answers only once everything is in place. */
const PACKAGES = ['@private/secret', 'demo-alpha', 'demo-beta'];
const TARBALL = gzipSync(Buffer.alloc(1024));

async function put(url: string, body: object, token?: string): Promise<{ token?: string }> {
  const headers = {
    'content-type': 'application/json',
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const response = await fetch(url, { method: 'PUT', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`PUT ${url}: HTTP ${response.status}`);
  return response.json();
}

function publication(baseUrl: string, name: string): object {
  const file = `${name}-1.0.0.tgz`;
  const readme = `# ${name} guide\n\nHello from the readme.`;
  const dist = {
    shasum: createHash('sha1').update(TARBALL).digest('hex'),
    tarball: `${baseUrl}/${name}/-/${file}`,
  };
  return {
    name,
    readme,
    'dist-tags': { latest: '1.0.0' },
    versions: {
      '1.0.0': {
        name,
        version: '1.0.0',
        description: `About ${name}`,
        readme,
        license: 'MIT',
        dist,
      },
    },
    _attachments: { [file]: { data: TARBALL.toString('base64'), length: TARBALL.length } },
  };
}

export async function seed(baseUrl: string): Promise<void> {
  const { token } = await put(`${baseUrl}/-/user/org.couchdb.user:alice`, {
    name: 'alice',
    password: 'walkthrough',
  });
  for (const name of PACKAGES)
    await put(`${baseUrl}/${name.replace('/', '%2f')}`, publication(baseUrl, name), token);
}

/**
 * Then "Published 6 years ago" stays the same from minute to minute, even for a tool that does not
 * set the clock.
 */
export function backdate(storage: string, time: string): void {
  for (const name of PACKAGES) {
    const file = path.join(storage, name, 'package.json');
    const stored = JSON.parse(fs.readFileSync(file, 'utf8'));
    fs.writeFileSync(
      file,
      JSON.stringify({ ...stored, time: { created: time, modified: time, '1.0.0': time } }),
    );
  }
}
