import { isWithin, joinPath, relativeTo } from '../../base/paths';
import { failure, NotRun, type RetestHost } from '../retest';
import { type Batch, type Codebase, filesOf, type Outcomes, type Retester, type SitedMutant } from '../tool';
import { nameToday } from './names';
import { exactPattern } from './pattern';

export const cargoRetester: Retester = {
  run: runCargoMutants,
  command: ({ targets }, project) => [
    'cargo',
    'mutants',
    '--workspace',
    ...targets.flatMap((target) => ['--re', exactPattern(currentName(target, project))]),
    // Without this the run would replace the full report in mutants.out.
    '--output',
    'reports',
  ],
};

/** Runs cargo-mutants, which builds in a copy of the workspace, with the copy and the output in the scratch folder. */
async function runCargoMutants({ folder, targets }: Batch, project: Codebase, host: RetestHost): Promise<Outcomes> {
  const home = host.variable('CARGO_HOME') ?? `${host.variable('HOME') ?? host.variable('USERPROFILE')}/.cargo`;
  const find = (name: string): string | null => host.findProgram(name, []) ?? host.findProgram(name, [`${home}/bin`]);
  const [program, cargo] = [find('cargo-mutants'), find('cargo')];
  if (program === null || cargo === null)
    throw new NotRun('cargo-mutants is not installed. Run "cargo install --locked cargo-mutants".');
  const { scratch } = host;
  const env = {
    CARGO: cargo,
    // A shared target folder would be left holding the mutant's build.
    CARGO_TARGET_DIR: 'target',
    CARGO_TERM_COLOR: 'never',
    RUSTUP_AUTO_INSTALL: '0',
    TMPDIR: scratch,
    TMP: scratch,
  };
  const own = host.argumentsIn(folder, 'cargo').map((word) => `--cargo-arg=${word}`);
  const inFiles = filesOf(targets).flatMap((file) => [
    '--re',
    exactPattern(relativeTo(folder, file)).replace(/\$$/, ':'),
  ]);
  const run = (...args: string[]): ReturnType<RetestHost['run']> =>
    host.run({ program, args: ['mutants', '--workspace', ...own, ...inFiles, ...args], cwd: host.pathOf(folder), env });

  const listed = await run('--list');
  if (listed.exitCode !== 0) throw failure('cargo-mutants could not list its mutants.', listed);
  const wanted = new Map(targets.map((target) => [currentName(target, project), target]));
  const outcomes: Outcomes = new Map();
  if (!listed.stdout.some((name) => wanted.has(name))) return outcomes;
  // The config's examine_re adds to any filter and struct fields bypass it, but --iterate passes over exactly these.
  const output = `${scratch}/mutants.out`;
  host.writeText(`${output}/caught.txt`, listed.stdout.filter((name) => !wanted.has(name)).join('\n'));
  const finished = await run('--iterate', '--baseline', 'run', '--caught', '--output', scratch);

  const results = ((await host.readReport(`${output}/outcomes.json`))?.files ?? []).flatMap(({ mutants }) => mutants);
  const logs = logPaths(host.readText(`${output}/outcomes.json`));
  for (const { name, status } of results) {
    const target = wanted.get(name ?? '');
    if (target === undefined) continue;
    const own = status === 'killed' ? logs.filter(({ place }) => name?.startsWith(place)) : [];
    const log = own.map(({ path }) => host.readText(`${output}/${path}`)).join('\n');
    outcomes.set(target, { status, testFiles: testFilesIn(log, project, folder) });
  }
  if ([...outcomes.values()].some(({ status }) => status !== 'pending')) return outcomes;
  throw failure(
    'cargo-mutants tested no mutant. The code must build and the tests pass without one.',
    finished,
    failedTestsIn(host.readText(`${output}/log/baseline.log`) ?? ''),
  );
}

interface LoggedOutcome {
  readonly log_path?: string;
  readonly scenario: { readonly Mutant?: { file: string; span: { start: { line: number; column: number } } } };
}

/** Each mutant's log, with the start of its name. Releases before 26.1 record no name. */
function logPaths(report: string | null): { place: string; path: string }[] {
  const { outcomes = [] } = JSON.parse(report ?? '{}') as { outcomes?: LoggedOutcome[] };
  return outcomes.flatMap(({ scenario: { Mutant: mutant }, log_path: path }) =>
    mutant && path ? { place: `${mutant.file}:${mutant.span.start.line}:${mutant.span.start.column}:`, path } : [],
  );
}

function failedTestsIn(log: string): string[] {
  const failed = log.matchAll(/^test (.+) \.\.\. FAILED|^ *FAIL \[[^\]\n]*\] (.+)/gm);
  return [...new Set(Array.from(failed, ([, libtest, nextest]) => libtest ?? nextest ?? ''))];
}

function currentName(mutant: SitedMutant, { files }: Codebase): string {
  const text = files.text(mutant.file);
  return (text && nameToday(mutant, text)) ?? mutant.name ?? '';
}

/** The files that define the failed tests. When the log names none that we find, all that hold a test or an example. */
function testFilesIn(log: string, { files }: Codebase, workspace: string): string[] {
  const sources = files.all().filter((file) => file.endsWith('.rs') && isWithin(workspace, file));
  const holding = (pattern: RegExp): string[] => sources.filter((file) => pattern.test(files.text(file)?.text ?? ''));
  const found = failedTestsIn(log)
    .slice(0, 20)
    .map((test) => {
      const example = /^(\S+\.rs) - /.exec(test)?.[1];
      if (example !== undefined) return sources.filter((file) => file === joinPath(workspace, example));
      const name = test
        .replace(/ - should panic$/, '')
        .trimEnd()
        .split(/\W/)
        .at(-1);
      return holding(new RegExp(`\\bfn ${name}\\(`));
    });
  if (found.length > 0 && found.every((some) => some.length > 0)) return [...new Set(found.flat())];
  return [
    ...new Set([...sources.filter((file) => /(?:^|\/)tests\//.test(file)), ...holding(/#\[[\w:]*test|cfg\(test|```/)]),
  ];
}
