import { groupBy } from '../../base/collections';
import { ancestorsOf, baseName, folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import type { MutantStatus } from '../../model/facts';
import { failure, type Finished, NotRun, type RetestHost } from '../retest';
import type { Batch, Codebase, Outcomes, Retester, SitedMutant } from '../tool';

/** Gremlins runs no less than a package, so its mutants are made here, and `go test -overlay` builds them. */
export const goRetester: Retester = {
  folderOf: ({ file, toolFolder }, { files }) =>
    ancestorsOf(folderOf(file)).find((folder) => files.has(joinPath(folder, 'go.mod'))) ?? toolFolder,
  run: runGoTests,
  command({ folder, targets }) {
    const shared = ancestorsOf(folderOf(targets[0]?.file ?? '')).find((above) =>
      targets.every(({ file }) => isWithin(above, file)),
    );
    const path = `./${relativeTo(folder, shared ?? folder)}`;
    // With Go's test cache warm, Gremlins' default limit is too short for any mutant.
    return ['gremlins', 'unleash', path, '--output', 'gremlins-retest.json', '--timeout-coefficient', '100'];
  },
};

async function runGoTests({ folder, targets }: Batch, project: Codebase, host: RetestHost): Promise<Outcomes> {
  const program = host.findProgram('go', []);
  if (program === null) throw new NotRun('Go is not installed, or `go` is not on the PATH.');
  const { tags, wholeModule } = gremlinsSettings(folder, project);
  const outcomes: Outcomes = new Map();
  const packageOf = ({ file }: SitedMutant): string => (wholeModule ? folder : folderOf(file));
  for (const [tested, mutants] of groupBy(targets, packageOf)) {
    const goTest = async (...flags: string[]): Promise<GoRun> => {
      const path = wholeModule ? './...' : `./${relativeTo(folder, tested)}`;
      const args = ['test', '-json', '-vet=off', '-count=1', ...tags, ...flags, path];
      return readEvents(await host.run({ program, args, cwd: host.pathOf(folder), env: {} }, progressOf));
    };
    const profile = `${host.scratch}/cover.out`;
    const clean = await goTest(`-coverprofile=${profile}`, ...(wholeModule ? ['-coverpkg=./...'] : []));
    if (clean.status !== 'survived')
      throw failure('The package must build and its tests pass without a mutant.', clean.output, clean.failed);
    const blocks = (host.readText(profile) ?? '').split('\n');
    const limit = `-timeout=${Math.ceil(10 + 5 * clean.seconds)}s`;
    const testFiles = project.files
      .all()
      .filter(
        (file) => file.endsWith('_test.go') && (wholeModule ? isWithin(folder, file) : folderOf(file) === tested),
      );

    // One at a time: tests that share a port or a file would fail each other, and that would pass for a kill.
    for (const mutant of mutants) {
      const { file, range, replacement } = mutant;
      const source = project.files.text(file);
      if (source === null || replacement === null) continue;
      const [mutated, overlay] = [`${host.scratch}/mutant.go`, `${host.scratch}/overlay.json`];
      // The spaces keep `a-+b` from turning into `a++b`.
      host.writeText(mutated, `${source.text.slice(0, range.start)} ${replacement} ${source.text.slice(range.end)}`);
      host.writeText(overlay, JSON.stringify({ Replace: { [relativeTo(folder, file)]: mutated } }));
      const { status, failed } = await goTest(`-overlay=${overlay}`, '-failfast', limit);
      const killers = testFiles.filter((one) => failed.some((test) => defines(project, one, test)));
      outcomes.set(mutant, {
        status: status === 'survived' && !isReached(blocks, file, source.lineAt(range.start)) ? 'uncovered' : status,
        testFiles: killers.length > 0 ? killers : testFiles,
      });
    }
  }
  return outcomes;
}

/** The two settings of `.gremlins.yaml` that decide which tests run. */
function gremlinsSettings(folder: string, { files }: Codebase): { tags: string[]; wholeModule: boolean } {
  const settings = ['yaml', 'yml'].map((end) => files.text(joinPath(folder, `.gremlins.${end}`))?.text).join('\n');
  const tags = /^[ \t]+tags:[ \t]*["']?(\w[\w., ]*)/m.exec(settings)?.[1]?.trim();
  return {
    tags: tags === undefined ? [] : [`-tags=${tags}`],
    wholeModule: /^[ \t]+integration:[ \t]*true\b/m.test(settings),
  };
}

interface GoEvent {
  readonly Action?: string;
  readonly Test?: string;
  readonly Output?: string;
  readonly Elapsed?: number;
}

interface GoRun {
  readonly status: MutantStatus;
  readonly failed: readonly string[];
  /** Of the slowest package. */
  readonly seconds: number;
  readonly output: Finished;
}

function readEvents(finished: Finished): GoRun {
  const events = finished.stdout.map(eventOf);
  const stdout = events.flatMap(({ Output }) => Output?.trimEnd() ?? []);
  const printed = (pattern: RegExp): boolean => stdout.some((line) => pattern.test(line));
  const status = (): MutantStatus => {
    if (finished.exitCode === 0) return 'survived';
    if (printed(/^FAIL\s.*\[(?:build|setup) failed\]$/)) return 'invalid';
    if (printed(/^panic: test timed out/)) return 'timeout';
    return events.some(({ Action }) => Action === 'fail') ? 'killed' : 'pending';
  };
  return {
    status: status(),
    failed: events.flatMap(({ Action, Test }) => (Action === 'fail' ? (Test?.split('/')[0] ?? []) : [])),
    seconds: events.reduce((most, { Elapsed = 0 }) => Math.max(most, Elapsed), 0),
    output: { ...finished, stdout },
  };
}

/** Before Go 1.24 a build failure is plain text among the events. */
function eventOf(line: string): GoEvent {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as GoEvent) : { Output: line };
  } catch {
    return { Output: line };
  }
}

/** Of all the events, only a package's result is worth showing. */
function progressOf(line: string): string | null {
  const { Test, Output = '' } = eventOf(line);
  return Test === undefined && /^(?:ok|FAIL)\s+\S/.test(Output) ? Output.replace(/\s+/g, ' ').trim() : null;
}

function defines({ files }: Codebase, file: string, test: string): boolean {
  return files.text(file)?.text.includes(`func ${test}(`) ?? false;
}

/** Code outside every block of a file that was built, such as a constant, counts as reached. */
function isReached(profile: readonly string[], file: string, line: number): boolean {
  const blocks = profile.flatMap((row) => {
    const [, path = '', first, last, hits] = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/.exec(row) ?? [];
    return baseName(path) === baseName(file) ? { first: Number(first), last: Number(last), ran: hits !== '0' } : [];
  });
  const around = blocks.filter(({ first, last }) => first <= line && line <= last);
  return blocks.length > 0 && (around.length === 0 || around.some(({ ran }) => ran));
}
