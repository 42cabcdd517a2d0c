import { joinPath } from '../../base/paths';
import type { Toolchain } from '../toolchain';
import { isWorkspaceMember, managerOf } from './manifest';
import { hasTestCommand, holdsTests, testStep } from './tests';

export const javascript: Toolchain = {
  name: 'JavaScript and TypeScript',
  family: 'javascript',
  manifests: ['package.json'],
  settings:
    /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|(?:yarn|bun)\.lock|\.mocharc\.\w+|\.?(?:vitest|vite|jest|ava|babel|stryker)\.(?:[\w-]+\.)?(?:conf|config|workspace)\.\w+)$/,
  buildTree: { name: 'build' },
  // The build caches keep the reports of every earlier run.
  foreignFolders: ['node_modules', '__fixtures__', '.nx', '.turbo', '.wireit', '.rush', '.moon', '.angular'],
  caches: ['node_modules'],
  dependencies: /(?:^|\/)node_modules\//,
  takesIn: (outer, inner) => hasTestCommand(outer) && !hasTestCommand(inner),
  lists: isWorkspaceMember,
  hasTests: ({ files }) => files.some(holdsTests),
  testStep,
  inCi(home) {
    const { name, top } = managerOf(home);
    const isLocked = home.has(`${top}package-lock.json`);
    const install = {
      pnpm: ['npm install --global pnpm', 'pnpm install --frozen-lockfile'],
      yarn: ['npm install --global --force corepack', 'yarn install --frozen-lockfile'],
      bun: ['npm install --global bun', 'bun install --frozen-lockfile'],
    }[name];
    const commands = install ?? [isLocked ? 'npm ci' : 'npm install --no-package-lock'];
    return { debian: [], commands, folder: joinPath(home.folder, top) };
  },
};
