// Imports under src/ point down this list only, type imports included. Folders on one line do not
// import each other.
const LAYERS = [
  ['cli'],
  ['api', 'setup'],
  ['workflow', 'github'],
  ['review', 'record', 'watch', 'discover', 'compare'],
  ['report', 'runner', 'answers'],
  ['run'],
  ['browser'],
  ['verdicts'],
  ['scenarios'],
  ['ledger'],
  ['config'],
  ['system'],
  ['core'],
];

// The same, inside src/workflow/.
const WORKFLOW_LAYERS = [['hooks', 'tasks'], ['gates'], ['critique'], ['scan', 'task-list']];

function downwardsOnly(root, layers) {
  const anyOf = (folders) => `^${root}/(${folders.join('|')})/`;
  const rules = layers.flatMap((layer, index) =>
    layer.map((folder) => ({
      name: `${folder}-imports-only-downwards`,
      from: { path: anyOf([folder]) },
      to: { path: `^${root}/`, pathNot: anyOf([folder, ...layers.slice(index + 1).flat()]) },
    })),
  );
  const unlisted = { path: `^${root}/[^/]+/`, pathNot: anyOf(layers.flat()) };
  return [...rules, { name: `every-folder-of-${root}-has-a-layer`, from: {}, to: unlisted }];
}

const rules = [
  ...downwardsOnly('src', LAYERS),
  ...downwardsOnly('src/workflow', WORKFLOW_LAYERS),
  {
    name: 'cucumber-stays-in-runner',
    from: { pathNot: '^src/(runner/|register)' },
    to: { path: 'node_modules/@cucumber/cucumber/' },
  },
  {
    name: 'playwright-loads-in-one-place',
    comment: 'It takes several times as long to load as Node takes to start.',
    from: { pathNot: '^src/browser/playwright-internals' },
    to: { path: 'node_modules/(playwright|@playwright)/', dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'the-page-takes-only-types-from-node-code',
    from: { path: '^src/review/(export/)?page/' },
    to: {
      path: '^src/',
      pathNot: [
        '^src/review/(page/|export/(page/|content\\.ts))',
        '^src/(answers/text|core/(answer-line|box|causes|collections|exhibits|groups))\\.ts',
      ],
      dependencyTypesNot: ['type-only'],
    },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default'],
    },
  },
};
