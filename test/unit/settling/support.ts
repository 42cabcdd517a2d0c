// A trial whose git, copy and tests are scripted, so that no process starts.
import { join, posix, relative } from 'node:path';
import type { SourceText } from '../../../server/src/base/source-text';
import { ReachMap } from '../../../server/src/results/reach-map';
import { Trial } from '../../../server/src/runs/trials/trial';
import { readSuite } from '../../../server/src/workspace/results/read-suite';
import { memoryFiles } from '../../support/memory-files';
import { scratch } from '../../support/scratch';
import { mutant, syntax } from '../mutators/support';

export const ran = (ending: string, more = {}) => ({
  ending,
  exitStatus: ending === 'passed' ? 0 : 1,
  tests: null,
  failures: [],
  lines: [],
  milliseconds: 1,
  ...more,
});

export const reported = (name: string, outcome = 'passed', more = {}) => ({
  name,
  outcome,
  titles: [name],
  group: null,
  suites: [],
  path: null,
  line: null,
  language: null,
  logged: [],
  ...more,
});

/** `base` has the files that differ at the merge base, with null for those that it lacks. */
function gitOf(today: Record<string, string>, base: Record<string, string | null>) {
  const then = Object.entries({ ...today, ...base }).filter(([, text]) => text !== null);
  const lists = {
    'ls-tree': then.map(([file], at) => `100644 blob ${at}\t${file}`),
    'diff-index': Object.keys(base),
    'ls-files': [],
  };
  return {
    commitOf: (ref: string) => Promise.resolve(ref),
    line: (_command: string, commit: string) => Promise.resolve(commit),
    list: ([command]) => Promise.resolve(lists[command]),
    bytesOf: (ids: string[]) => Promise.resolve(new Map(ids.map((id) => [id, Buffer.from(then[id][1])]))),
  };
}

/** `tests` answers each run in the copy. It gets the step, and a function that reads a file as the copy then has it. */
export async function trialOf(today: Record<string, string>, given = {}) {
  const { base = {}, tests = () => ran('passed'), reports = () => [], options = { command: ['test'] } } = given;
  const folder = scratch(today);
  const root = {
    path: folder,
    realPath: folder,
    scope: '',
    absolute: (file: string) => join(folder, file),
    nameOf: (path: string) => relative(folder, path).replaceAll('\\', '/'),
  };
  const files = memoryFiles(today);
  const project = {
    root,
    syntax,
    git: gitOf(today, base),
    files: {
      ...files,
      text: (file: string) => files.text(posix.normalize(file)),
      saved: () => null,
      hasChanged: () => false,
    },
    results: { byFile: new Map() },
    pause: () => Promise.resolve(),
    digests: { files: () => new Map(Object.entries(today)), of: () => ({ digests: new Map(Object.entries(today)) }) },
  };
  const policy = {
    ownCommands: [],
    ownArguments: [],
    paths: [],
    mutationChoices: [],
    ignores: () => false,
    excludes: (file: string) => file.startsWith('excluded/'),
  };
  const suite = await readSuite(project, policy, project.files.text);
  const [progress, runs, stop] = [[], [], new AbortController()];
  const station = (_number, job) => {
    const known = { passedAt: 0, milliseconds: 0, loaded: [] };
    let laid = new Map();
    const bytesOf = (file: string) => (job.base.has(file) ? job.base.get(file) : Buffer.from(today[file] ?? ''));
    const read = (file: string) => String(laid.get(file) ?? bytesOf(file));
    const run = (step) => {
      runs.push(step.commands[0].words.join(' '));
      // The probe that shows whether the tests load a file.
      const isUnloadable = [...laid.keys()].some((file) => /unproven/i.test(read(file)));
      return isUnloadable && given.loads !== false ? ran('failed') : tests(read, step);
    };
    const lay = (overlay) => void (laid = overlay);
    const reportsOf = (step) => reports(step, read);
    return {
      bench: { layout: { root: '/copy' }, reportFolder: '/out', knownOf: () => known, bytesOf, lay, run, reportsOf },
    };
  };
  const lab = { inTurn: (_signal, _onWait, action) => action(), station };
  const watcher = {
    signal: stop.signal,
    onProgress: given.isQuiet ? undefined : (text: string) => progress.push(text),
  };
  const trial = new Trial(project, policy, suite, new Map(), options, watcher, lab);
  return Object.assign(trial, { reach: () => Promise.resolve(new ReachMap([], suite)), progress, runs, stop });
}

/** Two Node packages. The tests of the outer one may load the inner one. */
export const nestedPackages = {
  'package.json': '{"scripts":{"test":"node --test"}}',
  'outer.test.js': "test('outer', () => check(0));",
  'web/package.json': '{"scripts":{"test":"node --test"}}',
};

/** The mutant that replaces the first `original` of a file. */
export function mutantIn({ file, text }: { file: string; text: SourceText }, original: string, replacement, more = {}) {
  const start = text.text.indexOf(original);
  return mutant({ id: replacement, file, range: { start, end: start + original.length }, replacement, ...more });
}
