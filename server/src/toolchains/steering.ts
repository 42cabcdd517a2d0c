// The command-line arguments that select tests, stop at the first failure, or bypass a cache. A runner not listed here
// always runs all its tests.
import { baseName, folderOf, relativeTo, stemOf } from '../base/paths';
import type { TestName } from '../model/results';
import type { Step } from '../model/run';

export interface Selection {
  /** All tests when it is left out. With none, as few run as will show whether the code builds and loads. */
  readonly tests?: readonly TestName[];
  /** The first failure ends the run. */
  readonly bail?: boolean;
}

type Words = readonly string[];

interface Steering {
  /** For every run. */
  always(words: Words, bail: boolean): Words;
  /** Null where it cannot name these tests. */
  tests(words: Words, tests: readonly TestName[], folder: string): Words | null;
}

const distinct = (names: readonly string[]): string[] => [...new Set(names)];
const areNamed = (tests: readonly TestName[]): boolean =>
  tests.every(({ titles }) => titles.length > 0 && !titles.join().includes('\0'));

/** The flag of Go's tests that runs these, or all tests of their package. */
export function goFilter(tests: readonly TestName[], flag = '-run'): string[] {
  const tops = tests.map(({ titles: [top = ''] }) => top);
  return tops.every((name) => /^[\p{L}\p{N}_]+$/u.test(name)) ? [`${flag}=^(${distinct(tops).join('|')})$`] : [];
}

/** `FeeTest$Nested#caps`, with `separator` before the method. */
function jvmNames(tests: readonly TestName[], separator: string): string[] | null {
  // A filter overrules the build's own, and must not bring in its integration tests.
  if (tests.length === 0 || tests.some(({ file }) => !/^Test|Test(?:s|Case)?$/.test(stemOf(file)))) return null;
  return distinct(
    tests.map(({ file, titles }) =>
      titles.length > 1 && areNamed([{ file, titles }])
        ? `${titles.slice(0, -1).join('$')}${separator}${titles.at(-1)}`
        : `${stemOf(file)}*`,
    ),
  );
}

const steerings: Readonly<Record<string, Steering>> = {
  'go test': {
    // A cached pass knows nothing of a program that the test builds, and vet refuses some faults that compile.
    always: (words, bail) => words.toSpliced(2, 0, '-count=1', '-vet=off', ...(bail ? ['-failfast'] : [])),
    tests(words, tests, folder) {
      if (tests.length === 0) return words.toSpliced(2, 0, '-run=^$');
      const packages = distinct(tests.map(({ file }) => `./${relativeTo(folder, folderOf(file))}`));
      return [...words.filter((word) => !/^\..*\/\.\.\.$/.test(word)), ...goFilter(tests), ...packages];
    },
  },
  'cargo test': {
    always: (words, bail) => words.filter((word) => !bail || word !== '--no-fail-fast'),
    tests(words, tests) {
      if (tests.length === 0) return words.toSpliced(2, 0, '--no-run');
      // A test that does not compile stops all that are built with it, so only their own targets are built.
      const targets = distinct(tests.map(cargoTarget));
      const names = areNamed(tests) ? distinct(tests.map(({ titles }) => titles.join('::'))) : [];
      return [...words.toSpliced(2, 0, ...(targets.includes('') ? [] : targets)), ...names];
    },
  },
  Maven: {
    always: (words) => words,
    tests(words, tests) {
      const names = jvmNames(tests, '#');
      return (
        names && [
          ...words,
          `-Dtest=${names.join()}`,
          '-Dsurefire.failIfNoSpecifiedTests=false',
          '-DfailIfNoTests=false',
        ]
      );
    },
  },
  Gradle: {
    always: (words, bail) => [...words, ...(bail ? ['--fail-fast'] : [])],
    tests: (words, tests) => jvmNames(tests, '.')?.reduce((all, name) => [...all, `--tests=*${name}`], words) ?? null,
  },
};

function cargoTarget({ file }: TestName): string {
  const name = /(?:^|\/)tests\/([\w-]+)(?:\/main)?\.rs$/.exec(file)?.[1];
  if (name !== undefined && !file.includes('src/')) return `--test=${name}`;
  return baseName(file) === 'lib.rs' && folderOf(file).endsWith('src')
    ? '--lib'
    : /(?:^|\/)src\//.test(file)
      ? '--tests'
      : '';
}

/** More names than this could pass the limit on a command's length, so their files are named instead. */
const mostNames = 60;

/** The step for some of its tests. It may run more of them than were asked for. */
export function steered(step: Step, { tests: wanted, bail = false }: Selection): Step {
  const files = distinct(wanted?.map(({ file }) => file) ?? []).map((file) => ({ file, titles: [] }));
  const tests = wanted && [wanted, files].find((some) => some.length <= mostNames);
  if (step.observation !== undefined) {
    const only = tests?.map(({ file, titles }) => ({ file, titles }));
    return { ...step, observation: { ...step.observation, only: only?.length === 0 ? undefined : only, bail } };
  }
  const steering = step.kinds.length > 0 && Object.hasOwn(steerings, step.tool) ? steerings[step.tool] : undefined;
  const last = step.commands.at(-1);
  if (steering === undefined || last === undefined) return step;
  const always = steering.always(last.words, bail);
  const words = (tests && steering.tests(always, tests, step.folder)) ?? always;
  return { ...step, commands: [...step.commands.slice(0, -1), { ...last, words }] };
}

/** Whether selecting these tests changes the command. */
export function narrows(step: Step, tests: readonly TestName[]): boolean {
  return JSON.stringify(steered(step, { tests })) !== JSON.stringify(steered(step, {}));
}
