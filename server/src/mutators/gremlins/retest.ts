import { groupBy } from '../../base/collections';
import { ancestorsOf, folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import { failure, NotRun, type RetestHost } from '../retest';
import type { Batch, Codebase, Outcomes, Retester, SitedMutant } from '../tool';
import { type GoRun, readGoRun } from './go-output';
import { runSwitched } from './shared-build';
import { mutatedCode } from './switched-source';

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
    const runGo = async (...flags: string[]): Promise<GoRun> => {
      const args = [
        'test',
        '-vet=off',
        ...tags,
        ...host.argumentsIn(folder, 'go'),
        ...flags,
        wholeModule ? './...' : `./${relativeTo(folder, tested)}`,
      ];
      return readGoRun(await host.run({ program, args, cwd: host.pathOf(folder), env: {} }));
    };
    const goTest = (...flags: string[]): Promise<GoRun> => runGo('-count=1', ...flags);
    const profile = `${host.scratch}/cover.out`;
    const clean = await goTest(`-coverprofile=${profile}`, ...(wholeModule ? ['-coverpkg=./...'] : []));
    if (clean.status !== 'survived')
      throw failure('The package must build and its tests pass without a mutant.', clean.output, clean.failed);
    const blocks = (host.readText(profile) ?? '').split('\n');
    const limit = `${Math.ceil(10 + 5 * clean.seconds)}s`;
    const shared = wholeModule ? null : await runSwitched({ folder, tested, mutants, limit, runGo }, project, host);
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
      const alone = (): Promise<GoRun> => {
        const [mutated, overlay] = [`${host.scratch}/mutant.go`, `${host.scratch}/overlay.json`];
        host.writeText(mutated, mutatedCode(source, mutant, { start: 0, end: source.text.length }));
        host.writeText(overlay, JSON.stringify({ Replace: { [relativeTo(folder, file)]: mutated } }));
        return goTest(`-overlay=${overlay}`, '-failfast', `-timeout=${limit}`);
      };
      const { status, failed } = shared?.get(mutant) ?? (await alone());
      const killers = testFiles.filter((one) => failed.some((test) => defines(project, one, test)));
      const isUncovered =
        status === 'survived' && !isReached(blocks, relativeTo(folder, file), source.lineAt(range.start));
      outcomes.set(mutant, {
        status: isUncovered ? 'uncovered' : status,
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

function defines({ files }: Codebase, file: string, test: string): boolean {
  return files.text(file)?.text.includes(`func ${test}(`) ?? false;
}

/**
 * `file` is named from the module's folder. Code outside every block of a file that was built, such as a constant,
 * counts as reached.
 */
function isReached(profile: readonly string[], file: string, line: number): boolean {
  const alike = profile.flatMap((row) => {
    const [, path = '', first, last, hits] = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/.exec(row) ?? [];
    return path.endsWith(`/${file}`) ? { path, first: Number(first), last: Number(last), ran: hits !== '0' } : [];
  });
  // Every path starts with the module's name, so a longer one is that of a namesake in a deeper folder.
  const shortest = alike.reduce((least, { path }) => Math.min(least, path.length), Infinity);
  const blocks = alike.filter(({ path }) => path.length === shortest);
  const around = blocks.filter(({ first, last }) => first <= line && line <= last);
  return blocks.length > 0 && (around.length === 0 || around.some(({ ran }) => ran));
}
