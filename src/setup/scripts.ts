const FREE = '--tags "@free and not @manual"';

export const SCRIPTS: Record<string, string> = {
  verify: `cabinet-verify run ${FREE}`,
  'verify:cheap': 'cabinet-verify run --tags "(@free or @api-small) and not @manual"',
  'verify:full': 'cabinet-verify run --tags "not @manual"',
  'verify:manual': 'cabinet-verify run --tags "@manual"',
  'verify:scenario': 'cabinet-verify run',
  'verify:demo': `cabinet-verify run --demo ${FREE}`,
  preflight: 'cabinet-verify preflight',
  'report:last': 'cabinet-verify report last',
  'report:status': 'cabinet-verify report status',
  'install:browsers': 'cabinet-verify install --browsers',
};
