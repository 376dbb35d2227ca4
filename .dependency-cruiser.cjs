// Imports under src/ point down this list only. Folders on one line do not import each other.
const LAYERS = [
  ['cli', 'api'],
  ['tasks', 'agent', 'setup'],
  ['walkthrough', 'gates', 'review'],
  ['report', 'critique'],
  ['coordinator'],
  ['catalog'],
  ['freshness', 'flows', 'ask', 'evidence', 'task-list', 'scan'],
  ['ledger'],
  ['config'],
  ['system'],
  ['core'],
];

const anyOf = (folders) => `^src/(${folders.join('|')})/`;

module.exports = {
  forbidden: [
    ...LAYERS.flatMap((layer, index) =>
      layer.map((folder) => ({
        name: `${folder}-imports-only-downwards`,
        severity: 'error',
        from: { path: anyOf([folder]) },
        to: { path: '^src/', pathNot: anyOf([folder, ...LAYERS.slice(index + 1).flat()]) },
      })),
    ),
    {
      name: 'every-folder-has-a-layer',
      severity: 'error',
      from: {},
      to: { path: '^src/[^/]+/', pathNot: anyOf(LAYERS.flat()) },
    },
    {
      name: 'browser-engines-stay-in-walkthrough',
      comment: 'They take seven times as long to load as Node takes to start.',
      severity: 'error',
      from: { pathNot: '^src/(walkthrough/|register)' },
      to: { path: 'node_modules/(@cucumber/cucumber|playwright|@playwright)/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
