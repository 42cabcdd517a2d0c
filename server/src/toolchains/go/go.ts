import { folderOf, joinPath, relativeTo } from '../../base/paths';
import type { Step } from '../../model/run';
import type { Package } from '../package';
import type { TestRequest, Toolchain } from '../toolchain';

export const go: Toolchain = {
  name: 'Go',
  family: 'go',
  manifests: ['go.mod', 'go.work'],
  packageManifests: ['go.mod'],
  lockFiles: ['go.sum', 'go.work.sum'],
  settings: /(?:^|\/)(?:go\.(?:mod|sum|work)|\.gremlins\.ya?ml)$/,
  foreignFolders: ['vendor', 'testdata'],
  dependencies: /^\/usr\/(?:local\/)?go\/|(?:^|\/)pkg\/mod\//,
  takesIn: (outer, inner) => outer.has('go.work') && !inner.has('go.work') && isInWorkspace(inner),
  hasTests: ({ files }) => files.some((file) => file.endsWith('_test.go')),
  testStep,
  inCi(home, alsoInstall) {
    const file = joinPath(home.folder, home.has('go.mod') ? 'go.mod' : 'go.work');
    return {
      action: { uses: 'actions/setup-go@v5', with: `{ go-version-file: ${JSON.stringify(file)} }` },
      debian: ['golang-go'],
      commands: alsoInstall.map((program) => `GOBIN=/usr/local/bin go install ${program}`),
      folder: home.folder,
    };
  },
};

/** Whether the nearest `go.work` lists the module, as Go tells it. True when it cannot be asked. */
function isInWorkspace(home: Package): boolean {
  const file = home.installed('go.work', 'disk');
  const listing =
    file === null ? null : home.machine.ask(folderOf(home.absolute(file)), ['go', 'list', '-m', '-f', '{{.Dir}}']);
  return listing?.replaceAll('\\', '/').split(/\r?\n/).includes(home.absolute('')) ?? true;
}

/** A module that `go.work` does not list builds only without it. */
export function goVariables(home: Package): Record<string, string> {
  return home.has('go.work') || isInWorkspace(home) ? {} : { GOWORK: 'off' };
}

/** Passes `[run.args]` through GOFLAGS, for a tool that starts Go itself. GOFLAGS needs the form `-flag=value`. */
export function goFlags(words: readonly string[], before = ''): Record<string, string> {
  const flags = words.map((word) => (word.startsWith('-') ? ` ${word}` : `=${word.replaceAll(' ', ',')}`)).join('');
  return words.length === 0 ? {} : { GOFLAGS: (before + flags).trim() };
}

/**
 * `[run.args]` for a test binary built by `go test -c`. Null if they select tests or change how the binary is started.
 */
export function testProgramFlags(words: readonly string[]): string[] | null {
  if (words.some((word) => /^--?(?:run|skip|args|exec)\b/.test(word))) return null;
  return words.some((word) => /^--?short$/.test(word)) ? ['-test.short'] : [];
}

/** The modules that one run tests. */
export function modulesOf(home: Package): Package[] {
  return [...(home.has('go.mod') && (!home.has('go.work') || isInWorkspace(home)) ? [home] : []), ...home.members];
}

function testStep(home: Package, request: TestRequest): Step {
  const modules = modulesOf(home);
  const patterns = modules.map(({ folder }) =>
    folder === home.folder ? './...' : `./${relativeTo(home.folder, folder)}/...`,
  );
  // Modules are named by folder, not import path, since a published release of one may be among the dependencies.
  const replaced = modules.flatMap((one) =>
    [...one.read('go.mod').matchAll(/=> (\.\.?(?:\/\S*)?)\s*$/gm)].map(([, path = '']) =>
      joinPath(relativeTo(home.folder, one.folder), path, '...').replace(/^(?!\.\.\/)/, './'),
    ),
  );
  const names = [...new Set([...patterns, ...replaced])];
  const own = home.argumentsFor('go');
  // Go counts a package's own tests only, but a module's tests may lie in another module.
  const crosses = names.length > 1 && !own.some((word) => /^--?coverpkg\b/.test(word));
  const coverage = [`-coverprofile=${request.into}/coverage.out`, ...(crosses ? [`-coverpkg=${names.join()}`] : [])];
  const words = ['go', 'test', '-json', ...own, ...(request.coverage ? coverage : []), ...patterns];
  return home.step('go test', request, {
    commands: [{ words, env: goVariables(home), output: { file: `${request.into}/go-test.json` } }],
    ...(request.coverage && { tracer: { of: 'go', arguments: own } }),
    obstacle: home.hasProgram('go') ? undefined : 'Go is not on the PATH. Install it from https://go.dev/dl.',
  });
}
