import { groupBy } from '../../base/collections';
import { baseName, folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import { installAdvice, type Step } from '../../model/run';
import { goFlags, goVariables, modulesOf } from '../../toolchains/go/go';
import type { Package } from '../../toolchains/package';
import { mutationKinds, type MutationRunner, type Narrowing, narrowRun, type StepPlace } from '../run';

export const runGremlins: MutationRunner = { toolchains: ['Go'], mutates: /\.go$/, steps, standingIn };

function standingIn(home: Package): 'used' | 'installed' | null {
  if (['yaml', 'yml'].some((end) => home.has(`.gremlins.${end}`)) || home.read('go.mod').includes('/gremlins'))
    return 'used';
  return home.hasProgram('gremlins', programFoldersOf(home)) ? 'installed' : null;
}

function programFoldersOf(home: Package): string[] {
  const { machine } = home;
  const goPath = machine.variable('GOPATH') ?? `${machine.variable('HOME') ?? machine.variable('USERPROFILE')}/go`;
  return home.hasProgram('gremlins') ? [] : [machine.variable('GOBIN') ?? `${goPath}/bin`];
}

/** Gremlins runs on one Go module at a time. */
function steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const modules = modulesOf(home);
  return modules.flatMap((module) => {
    if (narrowing === null)
      return module.files.some((file) => file.endsWith('_test.go')) ? moduleSteps(module, null, place) : [];
    const targets = narrowing.targets.flatMap((target) => {
      const file = joinPath(home.folder, target.file);
      const holder = modules.findLast(({ folder }) => isWithin(folder, file));
      return holder === module ? { ...target, file: relativeTo(module.folder, file) } : [];
    });
    return moduleSteps(module, { ...narrowing, targets }, place);
  });
}

function moduleSteps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const env = { ...goVariables(home), ...goFlags(home.argumentsFor('go'), home.machine.variable('GOFLAGS')) };
  const programFolders = programFoldersOf(home);
  const install = `Gremlins is not installed. ${installAdvice('go install github.com/go-gremlins/gremlins/cmd/gremlins@latest')}`;
  // Gremlins counts any failure of `go test` as a kill, and tests `package main` in the wrong folder. So we only have
  // it list mutants, and test them ourselves.
  const words = ['gremlins', 'unleash', '--dry-run'];
  const stepIn = (folder: string, into: string, flags: readonly string[]): Step => ({
    tool: 'Gremlins',
    folder,
    into,
    commands: [{ words: [...words, ...flags, '--output', `${into}/gremlins.json`], env }],
    kinds: mutationKinds,
    listsOnly: true,
    programFolders,
    obstacle: home.hasProgram('gremlins', programFolders) ? undefined : install,
    // These exit statuses mean that Gremlins' own thresholds were missed.
    isHarmless: (status: number) => status === 10 || status === 11,
    testsFailed: /^\s*--- FAIL: /,
  });
  if (narrowing === null) return [stepIn(home.folder, place.nextFolder(), [])];

  return [...groupBy(narrowing.targets, ({ file }) => folderOf(file))].map(([folder, targets]) => {
    const others = home.files.filter(
      (file) =>
        folderOf(file) === folder && /(?<!_test)\.go$/.test(file) && !targets.some((target) => target.file === file),
    );
    // Gremlins splits a pattern at commas, so special characters in a file name become `.`.
    const excluded = ['/', ...others.map((file) => `^${baseName(file).replace(/[^\w-]/g, '.')}$`)].join('|');
    return {
      ...stepIn(joinPath(home.folder, folder), place.nextFolder(), ['--exclude-files', excluded]),
      narrow: narrowRun(home, { ...narrowing, targets }, /No results to report/),
    };
  });
}
