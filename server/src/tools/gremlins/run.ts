import { groupBy } from '../../base/collections';
import { baseName, folderOf, joinPath } from '../../base/paths';
import { installAdvice, type Step } from '../../model/run';
import type { Package } from '../../toolchains/package';
import { mutationKinds, type MutationRunner, type Narrowing } from '../run';

export const runGremlins: MutationRunner = { toolchains: ['Go'], mutates: /\.go$/, steps };

/** Gremlins misplaces the lines of a hunk that has context, and compares the diff's paths with its own folder's. */
const exactDiff = {
  GIT_DIFF_OPTS: '-u0',
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'diff.relative',
  GIT_CONFIG_VALUE_0: 'true',
};

function steps(home: Package, narrowing: Narrowing | null): Step[] {
  const { machine } = home;
  const goPath = machine.variable('GOPATH') ?? `${machine.variable('HOME') ?? machine.variable('USERPROFILE')}/go`;
  const programFolders = home.hasProgram('gremlins') ? [] : [machine.variable('GOBIN') ?? `${goPath}/bin`];
  const install = `Gremlins is not installed. ${installAdvice('go install github.com/go-gremlins/gremlins/cmd/gremlins@latest')}`;
  const settings = home.read('.gremlins.yaml') + home.read('.gremlins.yml');
  // Gremlins takes its time limit from a first test run, which Go's cache makes too short for any mutant.
  const words = [
    'gremlins',
    'unleash',
    ...(settings.includes('timeout-coefficient') ? [] : ['--timeout-coefficient', '100']),
  ];
  const step = {
    tool: 'Gremlins',
    kinds: mutationKinds,
    programFolders,
    obstacle: home.hasProgram('gremlins', programFolders) ? undefined : install,
    // Its own thresholds were missed.
    harmlessStatuses: [10, 11],
    testsFailed: /^\s*--- FAIL: /,
  };
  if (narrowing === null)
    return [{ ...step, folder: home.folder, commands: [{ words: [...words, '--output', 'gremlins.json'] }] }];

  const { changedSince } = narrowing;
  return [...groupBy(narrowing.targets, ({ file }) => folderOf(file))].map(([folder, targets], index) => {
    const into = `${narrowing.into}-${index + 1}`;
    const others = home.files.filter(
      (file) =>
        folderOf(file) === folder && /(?<!_test)\.go$/.test(file) && !targets.some((target) => target.file === file),
    );
    // It would split a pattern at a comma.
    const excluded = ['/', ...others.map((file) => `^${baseName(file).replace(/[^\w-]/g, '.')}$`)].join('|');
    // git's diff lacks a file that is not tracked yet.
    const byLines = changedSince !== null && targets.every(({ lines, isInBase }) => lines !== null && isInBase);
    // It takes a relative path from the module's folder, and not from its own.
    const output = home.absolute(`${into}/gremlins.json`);
    const narrowed = ['--exclude-files', excluded, ...(byLines ? ['--diff', changedSince] : []), '--output', output];
    return {
      ...step,
      folder: joinPath(home.folder, folder),
      commands: [{ words: [...words, ...narrowed], env: byLines ? exactDiff : {} }],
      narrow: { into: joinPath(home.folder, into), nothingToMutate: /No results to report/ },
    };
  });
}
