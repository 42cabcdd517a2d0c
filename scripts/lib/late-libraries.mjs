// Libraries that most runs never use are bundled apart, since merely parsing them is a tenth of the server's start.

/** The file in `dist/libraries` of each package. */
export const lateLibraries = {
  chokidar: 'chokidar',
  re2js: 're2js',
  'tree-sitter': '@vscode/tree-sitter-wasm',
  yaml: 'yaml',
};

/** An esbuild plugin that makes the command load them from there. */
export const loadLate = {
  name: 'late-libraries',
  setup(build) {
    for (const [file, name] of Object.entries(lateLibraries)) {
      const path = `./libraries/${file}.js`;
      // re2js serves code that cannot await an import, so a getter loads it.
      const resolved = name === 're2js' ? { path, namespace: 'getter' } : { path, external: true };
      build.onResolve({ filter: new RegExp(`^${name}$`) }, () => resolved);
    }
    build.onResolve({ filter: /./, namespace: 'getter' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'getter' }, ({ path }) => ({
      contents: `module.exports = { get RE2JS() { return require(${JSON.stringify(path)}).RE2JS; } };`,
    }));
  },
};
