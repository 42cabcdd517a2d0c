import { runnerOf, scriptStep } from './node-tests';
import type { Toolchain } from './toolchain';

export const javascript: Toolchain = {
  name: 'JavaScript and TypeScript',
  family: 'javascript',
  manifests: ['package.json'],
  buildTree: { name: 'build' },
  foreignFolders: ['node_modules', '__fixtures__'],
  caches: ['node_modules'],
  dependencies: /(?:^|\/)node_modules\//,
  takesIn(outer, inner) {
    const [above, own] = [runnerOf(outer), runnerOf(inner)];
    return above !== null && (own === null || (above.runner === own.runner && above.takesInPackages));
  },
  testStep: scriptStep,
};
