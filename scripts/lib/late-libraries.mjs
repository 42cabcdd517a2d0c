// Libraries that most runs never use are bundled apart, since merely parsing them is a tenth of the server's start.

/** The file in `dist/libraries` of each package. */
export const lateLibraries = {
  chokidar: 'chokidar',
  mcp: './server/src/mcp/sdk.ts',
  'proper-lockfile': 'proper-lockfile',
  re2js: 're2js',
  'tree-sitter': '@vscode/tree-sitter-wasm',
  'write-file-atomic': 'write-file-atomic',
  yaml: 'yaml',
  zod: 'zod',
};

/** These exports serve code that cannot await an import, so a getter loads their package. */
const getters = { re2js: 'RE2JS', 'write-file-atomic': 'sync' };

/** An esbuild plugin that makes the command load them from there. */
export const loadLate = {
  name: 'late-libraries',
  setup(build) {
    for (const [file, name] of Object.entries(lateLibraries)) {
      const path = `./libraries/${file}.js`;
      const resolved =
        name in getters ? { path, namespace: 'getter', pluginData: getters[name] } : { path, external: true };
      build.onResolve({ filter: new RegExp(`^${file === 'mcp' ? '\\./sdk' : name}$`) }, () => resolved);
    }
    build.onResolve({ filter: /./, namespace: 'getter' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'getter' }, ({ path, pluginData: name }) => ({
      contents: `module.exports = { get ${name}() { return require(${JSON.stringify(path)}).${name}; } };`,
    }));
  },
};
