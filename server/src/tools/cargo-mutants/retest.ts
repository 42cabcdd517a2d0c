import { isWithin, joinPath } from '../../base/paths';
import { failure, type MutantOutcome, NotRun, type RetestHost } from '../retest';
import type { Codebase, SitedMutant } from '../tool';
import { nameToday } from './names';
import { exactPattern } from './pattern';

/** Runs cargo-mutants, which builds in a copy of the workspace, with the copy and the output in the scratch folder. */
export async function retestWithCargo(
  mutant: SitedMutant,
  project: Codebase,
  host: RetestHost,
): Promise<MutantOutcome> {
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
  const run = (...args: string[]): ReturnType<RetestHost['run']> =>
    host.run({ program, args: [...selection(mutant, project), ...args], cwd: host.pathOf(mutant.toolFolder), env });

  // The config's examine_re adds to our filter and struct fields bypass it, so a shard picks the one from the list.
  const listed = await run('--list');
  if (listed.exitCode !== 0) throw failure('cargo-mutants could not list its mutants.', listed);
  const name = currentName(mutant, project);
  const index = listed.stdout.indexOf(name);
  if (index < 0)
    throw new NotRun('cargo-mutants excludes this mutant or no longer makes it. Run it in full for a new report.');
  const shard = `${index}/${listed.stdout.length}`;
  const finished = await run('--shard', shard, '--baseline', 'run', '--caught', '--output', scratch);

  const outcomes = `${scratch}/mutants.out/outcomes.json`;
  const result = (await host.readReport(outcomes))?.files
    .flatMap(({ mutants }) => mutants)
    .find((one) => one.name === name);
  if (result === undefined || result.status === 'pending') {
    throw failure(
      'cargo-mutants did not test the mutant. The code must build and the tests pass without it.',
      finished,
    );
  }
  const logPath = [...(host.readText(outcomes) ?? '').matchAll(/"log_path": ?"([^"]+)"/g)].at(-1)?.[1];
  const log = host.readText(`${scratch}/mutants.out/${logPath}`) ?? '';
  return { status: result.status, testFiles: testFilesIn(log, project, mutant.toolFolder) };
}

/** The arguments that choose the mutant. */
export function selection(mutant: SitedMutant, project: Codebase): string[] {
  return ['mutants', '--workspace', '--re', exactPattern(currentName(mutant, project))];
}

function currentName(mutant: SitedMutant, { files }: Codebase): string {
  const text = files.text(mutant.file);
  return (text && nameToday(mutant, text)) ?? mutant.name ?? '';
}

/** The files that define the failed tests. When the log names none that we find, all that hold a test or an example. */
function testFilesIn(log: string, { files }: Codebase, workspace: string): string[] {
  const sources = files.all().filter((file) => file.endsWith('.rs') && isWithin(workspace, file));
  const holding = (pattern: RegExp): string[] => sources.filter((file) => pattern.test(files.text(file)?.text ?? ''));
  const failed = [...log.matchAll(/^test (.+) \.\.\. FAILED|^ *FAIL \[[^\]\n]*\] (.+)/gm)].map(
    ([, libtest, nextest]) => libtest ?? nextest ?? '',
  );
  const found = [...new Set(failed)].slice(0, 20).map((test) => {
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
