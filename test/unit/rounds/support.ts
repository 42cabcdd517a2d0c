// A project in memory whose tests do what a script says. No process is started.
import { SourceText } from '../../../server/src/base/source-text';
import { Suite } from '../../../server/src/results/suite';
import { codeOfTests } from '../../../server/src/results/test-files';
import { Crew } from '../../../server/src/runs/trials/crew';
import { reportedTest } from '../../../server/src/formats/tests/test-facts';
import { Worker } from '../../../server/src/runs/trials/worker';
import { syntax } from '../mutators/support';
import { testName, versionOf } from '../results/support';

const sources = {
  'src/m.ts':
    'function f() { a(); b(); c(); d(); }\nfunction g() { e(); i(); }\nfunction h() { j(); }\nfunction n() { k(); }\n',
  'src/o.js': 'function f() { o(); p(); }\n',
  'src/m.go': 'package m\n\nfunc f() {\n\tq()\n\tr()\n}\n',
  'src/m.rs': 'fn f() { s(); t(); u(); }\n',
};
const testFiles = {
  'x.test.ts': "test('one', () => {});\ntest('two', () => {});\n",
  'y.test.ts': "test('one', () => {});\n",
};

/** Parses the texts as a project's files, and those with `test` in their names as its suite. */
export async function projectOf(texts: Record<string, string>) {
  const versions = {};
  const tests = [];
  for (const [file, code] of Object.entries(texts)) {
    const { text } = (versions[file] = await versionOf(file, code));
    if (file.includes('test')) tests.push(codeOfTests(file, text, await syntax.digests(file, text)));
  }
  const all = Object.keys(texts);
  const files = {
    all: () => all,
    has: (file) => file in versions,
    named: (name) => all.filter((file) => file.split('/').at(-1) === name),
    text: (file) => versions[file]?.text ?? null,
  };
  return { versions, files, suite: new Suite({ files: tests, settings: [], packageOf: () => '' }) };
}

const usual = await projectOf({ ...sources, ...testFiles });
export const { versions } = usual;
export const textVersion = (file: string, code: string) => ({ file, text: new SourceText(code), units: [] });
export const nameOfTest = ({ file, titles }) => [file, ...titles].join(' ');

/** The mutant of the call `name()` in the sources above. */
export function mutant(name: string, more = {}) {
  const [file, code] = Object.entries(sources).find(([, text]) => new RegExp(`\\b${name}\\(\\)`).test(text));
  const start = code.search(new RegExp(`\\b${name}\\(\\)`));
  return {
    name,
    version: versions[file],
    edit: { start, end: start + 1, text: `MUTANT_${name}` },
    likely: [],
    ...more,
  };
}

const run = (ending, more) => ({
  ending,
  exitStatus: 1,
  tests: [],
  failures: [],
  lines: [],
  milliseconds: 100,
  ...more,
});
export const passes = (more = {}) =>
  run('passed', { exitStatus: 0, tests: [reportedTest({ outcome: 'passed', name: '' })], ...more });
export const hangs = (more = {}) => run('hung', more);
/** A failure in which no test is named. */
export const crashes = (more = {}) => run('failed', more);
export const doesNotBuild = (more = {}) => crashes({ lines: ['error TS1005: expected'], ...more });
export function fails(name = 'x.test.ts one', more = {}) {
  const { file, titles } = testName(name);
  const failed = reportedTest({ outcome: 'failed', path: file, name: titles.join(' > '), titles });
  return run('failed', { tests: [failed], ...more });
}

/** Names what an overlay changes: mutants, and the probes `unusable`, `unbuildable`, `trap:NAME` and `mark:NAME`. */
function changesIn(overlay: Map<string, Buffer>) {
  const text = [...overlay.values()].join('\n');
  const found = (pattern, prefix) => [...text.matchAll(pattern)].map(([, name]) => prefix + name);
  const names = [
    ...found(/MUTANT_(\w+)/g, ''),
    ...found(/(?:here'\); \}|select \{\} \};|abort\(\) \}) (\w)\(/g, 'trap:'),
    ...found(/compile_error!\("[^"]*"\)(?: \+|;) (\w)\(/g, 'mark:'),
    ...(/\) throw new Error|func init|\)\]\} unproven/.test(text) ? ['unusable'] : []),
    ...(text.includes('var _ int') ? ['unbuildable'] : []),
  ];
  return names.join('+') || 'clean';
}

/**
 * A run is named by its changes and its tests: `a+e`, `clean @ x.test.ts one`, or `warm a @ x.test.ts` in a warm runner.
 * The script gives its result, or a list of results of which the last repeats. Any other run passes.
 */
export function staged(script = {}, settings = {}) {
  const {
    options = {},
    family = 'javascript',
    known: before = {},
    step = {},
    project = usual,
    reaching = [],
  } = settings;
  const [calls, requests, shares, queues, checked] = [[], [], [], [], []];
  const answer = (call, request) => {
    if (calls.length > 200) throw new Error('The runs do not end.');
    const replies = [call in script ? script[call] : passes()].flat();
    const reply = replies[Math.min(calls.filter((one) => one === call).length, replies.length - 1)];
    calls.push(call);
    requests.push(request);
    return Promise.resolve(typeof reply === 'function' ? reply(request) : reply);
  };
  const selected = (tests) => (tests === undefined ? '' : ` @ ${tests.map(nameOfTest).join(', ')}`);

  const known = { passedAt: 0, milliseconds: 0, loaded: [], ...before };
  let overlay = new Map();
  const bench = {
    layout: { root: '/copy' },
    reportFolder: '/reports',
    knownOf: () => known,
    bytesOf: (file) => (project.files.has(file) ? Buffer.from(project.files.text(file).text) : null),
    lay: (laid) => void (overlay = laid),
    run({ observation, commands, tool }, limit) {
      const words = commands[0].words.filter((word) => /^--no-run|^-run=/.test(word));
      const call = [settings.namesTools ? `${tool}: ` : '', changesIn(overlay), selected(observation?.only)].join('');
      const bail = observation?.bail ?? commands[0].words.includes('-failfast');
      return answer(words.length > 0 ? `${call} ${words.join(' ')}` : call, { limit, bail, overlay });
    },
  };
  const commandFor = (tool) => ({
    key: tool,
    tested: family === null ? null : { toolchain: { family } },
    stepFor: (into) => ({
      tool,
      folder: '',
      into,
      kinds: ['tests'],
      commands: [{ words: [] }],
      observation: { of: [] },
      ...step,
    }),
  });
  const command = commandFor('npm test');
  const runner = {
    stop: () => void calls.push('stop'),
    run(request) {
      if (settings.isWarm === false) return null;
      const { alteration, tests } = request;
      return answer(
        `warm ${alteration === null ? 'clean' : (alteration.name ?? 'unusable')}${selected(tests)}`,
        request,
      );
    },
  };
  const reach = { reaching: () => reaching.map(testName), untraced: () => [] };
  const cancel = new AbortController();
  const trial = {
    options,
    startedAt: Date.now(),
    project: { files: project.files, syntax },
    suite: project.suite,
    watcher: { signal: cancel.signal },
    reach: () => Promise.resolve(reach),
  };
  const shared = { trial, first: bench, passes: new Map(), bytes: new Map() };
  const runners = { get: () => runner };
  const worker = new Worker({ bench, runners }, shared);
  const alone = new Crew(worker, shared, {});
  const crew = {
    first: worker,
    checkAlone: (failed) => void checked.push(failed),
    share(work) {
      if (shares.push(work.milliseconds) > 200) throw new Error('The work does not end.');
      queues.push([...work.items]);
      // No other worker joins, so the order of the runs is the same on every machine.
      return alone.share({ ...work, milliseconds: { each: 0, toJoin: Infinity } });
    },
  };
  return { calls, requests, shares, queues, checked, known, command, commandFor, worker, crew, trial, reach, cancel };
}

/** The steps of tools that can build without running a test. */
export const goStep = { tool: 'go test', observation: undefined, commands: [{ words: ['go', 'test'] }] };
export const cargoStep = { tool: 'cargo test', observation: undefined, commands: [{ words: ['cargo', 'test'] }] };
/** A command that always runs all its tests. */
export const plainStep = { observation: undefined };
