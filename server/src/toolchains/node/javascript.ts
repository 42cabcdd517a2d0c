import type { Toolchain } from '../toolchain';
import { isWorkspaceMember } from './manifest';
import { hasTestCommand, holdsTests, testStep } from './tests';

export const javascript: Toolchain = {
  name: 'JavaScript and TypeScript',
  family: 'javascript',
  manifests: ['package.json'],
  settings:
    /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|(?:yarn|bun)\.lock|\.mocharc\.\w+|\.?(?:vitest|vite|jest|ava|babel|stryker)\.(?:[\w-]+\.)?(?:conf|config|workspace)\.\w+)$/,
  buildTree: { name: 'build' },
  foreignFolders: ['node_modules', '__fixtures__'],
  caches: ['node_modules'],
  dependencies: /(?:^|\/)node_modules\//,
  takesIn: (outer, inner) => hasTestCommand(outer) && !hasTestCommand(inner),
  lists: isWorkspaceMember,
  hasTests: (_, files) => files.some(holdsTests),
  testStep,
};
