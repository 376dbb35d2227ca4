import http from 'node:http';
import { onTestFinished } from 'vitest';

/** A project that depends on left-pad 1.0.0. */
export const PACKAGE_FILES = {
  'package.json': { name: 'shop', version: '1.0.0', dependencies: { 'left-pad': '1.0.0' } },
  'package-lock.json': {
    name: 'shop',
    lockfileVersion: 3,
    packages: {
      '': { name: 'shop', version: '1.0.0', dependencies: { 'left-pad': '1.0.0' } },
      'node_modules/left-pad': { version: '1.0.0' },
    },
  },
};

/**
 * An npm registry on loopback, and the only one that the project's npm knows. `severity` is
 * left-pad's advisory.
 */
export async function mockRegistry(project) {
  const registry = { severity: undefined, isDown: false, audits: 0 };
  const server = http.createServer((request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (registry.isDown) return send(503, { error: 'down for repair' });
    if (request.method === 'GET')
      return send(200, {
        name: 'left-pad',
        versions: { '1.0.0': { name: 'left-pad', version: '1.0.0' } },
      });
    registry.audits++;
    const advisory = {
      id: 1,
      title: 'Pads too far',
      severity: registry.severity,
      vulnerable_versions: '<1.1.0',
    };
    return send(200, registry.severity ? { 'left-pad': [advisory] } : {});
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const settings = {
    registry: `http://127.0.0.1:${server.address().port}/`,
    cache: project.path('.verify-state/npm-cache'),
    noproxy: '127.0.0.1',
  };
  // npm reads both spellings, and the machine may have set either.
  for (const [name, value] of Object.entries(settings)) {
    project.env[`npm_config_${name}`] = value;
    project.env[`NPM_CONFIG_${name.toUpperCase()}`] = value;
  }
  return registry;
}
