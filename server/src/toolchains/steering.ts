// The arguments that make a test runner do less, or do it afresh. A runner without them always runs all its tests.
import { baseName, folderOf } from '../base/paths';
import type { ReportedTest } from '../model/facts';
import type { Observation, Step } from '../model/run';

/** Which tests to run. Files are named from the step's folder. */
export type Selection =
  | { readonly tests: readonly ReportedTest[] }
  | { readonly files: readonly string[] }
  /** As few as will show whether a file fails to load. */
  | 'loading'
  | 'all';

type Words = readonly string[];

interface Steering {
  /** For every run. */
  always?(words: Words): Words;
  tests?(words: Words, tests: readonly ReportedTest[]): Words;
  files?(words: Words, files: readonly string[]): Words;
  loading?(words: Words): Words;
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const distinct = (names: readonly (string | null)[]): string[] => [...new Set(names)].filter((name) => name !== null);
const anyOf = (names: readonly string[]): string => `(${distinct(names).map(literal).join('|')})`;
const inPackages = (words: Words, packages: Words): Words => [
  ...words.filter((word) => !/^\..*\/\.\.\.$/.test(word)),
  ...packages,
];
const lastTitle = ({ titles, name }: ReportedTest): string => titles?.at(-1) ?? name.replace(/.* > /s, '');

const steerings: Readonly<Record<string, Steering>> = {
  'go test': {
    // A cached pass knows nothing of a program that the test builds, and vet refuses some faults that compile.
    always: (words) => words.toSpliced(2, 0, '-count=1', '-vet=off'),
    tests: (words, tests) =>
      inPackages(words, [
        `-run=^${anyOf(tests.map(({ name }) => name.replace(/\/.*/s, '')))}$`,
        ...distinct(tests.map(({ group }) => group)),
      ]),
    files: (words, files) => inPackages(words, distinct(files.map((file) => `./${folderOf(file)}`))),
    loading: (words) => words.toSpliced(2, 0, '-run=^$'),
  },
  pytest: {
    always: (words) => [...words, '--continue-on-collection-errors', '--maxfail=0'],
    tests(words, tests) {
      const names = distinct(tests.map(({ name }) => name.replace(/\[.*/s, '')));
      return names.every((name) => /^[\w.]+$/.test(name)) ? [...words, '-k', names.join(' or ')] : words;
    },
    files: (words, files) => [...words, ...files.map((file) => `./${file}`)],
  },
  'cargo test': {
    tests(words, tests) {
      // A test that does not compile stops all that are built with it, so only their own targets are built.
      const targets = distinct(tests.map(({ group }) => cargoTarget(group ?? '')));
      const chosen = targets.includes('') || (targets.includes('--doc') && targets.length > 1) ? [] : targets;
      return [...words.toSpliced(2, 0, ...chosen), ...distinct(tests.map(({ name }) => name.replace(/ .*/s, '')))];
    },
  },
};

function cargoTarget(heading: string): string {
  if (heading.startsWith('Doc-tests')) return '--doc';
  if (heading.startsWith('Running unittests src/lib.rs')) return '--lib';
  const name = /^Running tests\/([\w-]+)(?:\/main)?\.rs/.exec(heading)?.[1];
  return name === undefined ? '' : `--test=${name}`;
}

/** The step for some of its tests. It may run more of them than were asked for. */
export function steered(step: Step, selection: Selection): Step {
  if (step.observation?.of.join() === 'node')
    return { ...step, observation: { ...step.observation, only: forObserver(selection) } };
  const steering = step.kinds.length > 0 && Object.hasOwn(steerings, step.tool) ? steerings[step.tool] : undefined;
  const last = step.commands.at(-1);
  if (steering === undefined || last === undefined) return step;
  const words = steering.always?.(last.words) ?? last.words;
  return { ...step, commands: [...step.commands.slice(0, -1), { ...last, words: select(steering, words, selection) }] };
}

/** Whether the selection makes for another command than that of all tests. */
export function narrows(step: Step, selection: Selection): boolean {
  return JSON.stringify(steered(step, selection)) !== JSON.stringify(steered(step, 'all'));
}

/** More names than this could pass the limit on a command's length. */
const mostNames = 50;

/** Which runners a script starts is not known before it runs, so the observer tells each in its own way. */
function forObserver(selection: Selection): Observation['only'] {
  if (selection === 'all') return undefined;
  if (selection === 'loading') return { files: [], names: null, bail: true };
  const { length } = 'tests' in selection ? selection.tests : selection.files;
  if (length === 0 || length > mostNames) return undefined;
  if ('files' in selection) return { files: selection.files.map(baseName), names: null, bail: false };
  // Each runner of a workspace names its files from its own folder, and takes a part of a path for a filter.
  const files = distinct(selection.tests.map(({ path, group }) => baseName(path ?? group ?? '')));
  return { files: files.includes('') ? [] : files, names: anyOf(selection.tests.map(lastTitle)), bail: false };
}

function select(steering: Steering, words: Words, selection: Selection): Words {
  if (selection === 'all') return words;
  if (selection === 'loading') return steering.loading?.(words) ?? words;
  const { length } = 'tests' in selection ? selection.tests : selection.files;
  if (length === 0 || length > mostNames) return words;
  return (
    ('tests' in selection ? steering.tests?.(words, selection.tests) : steering.files?.(words, selection.files)) ??
    words
  );
}
