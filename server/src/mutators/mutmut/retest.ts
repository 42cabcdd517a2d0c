import { pytestOptions } from '../../toolchains/python/tests';
import { ancestorsOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import type { ReportedMutant } from '../../model/facts';
import { captured, failure, NotRun, type RetestHost } from '../retest';
import { type Batch, type Codebase, filesOf, indexesIn, type Outcomes, type Retester, type SitedMutant } from '../tool';
import { environmentNames } from './release';

export const mutmutRetester: Retester = {
  run: runMutmut,
  command: ({ targets }) => ['mutmut', 'run', ...targets.flatMap(({ name }) => name ?? [])],
};

/** mutmut always writes to `mutants/` where it runs, so it runs in a copy of the project. */
async function runMutmut({ folder, targets, mutants }: Batch, project: Codebase, host: RetestHost): Promise<Outcomes> {
  const program = host.findProgram('mutmut', environments(folder, host));
  if (program === null)
    throw new NotRun("mutmut is not installed in the project's virtual environment or on the PATH.");
  const output = outputFolder(folder, project);
  const copy = `${host.scratch}/project`;
  await host.copyFolder(host.pathOf(folder), copy, (inside) => inside === output);

  const results = new Map<SitedMutant, ReportedMutant>();
  const test = async (keys: readonly string[]): Promise<void> => {
    const finished = await host.run({
      program,
      args: ['run', '--max-children', '1', ...keys],
      cwd: copy,
      env: {
        PYTHONUNBUFFERED: '1',
        PYTHONUTF8: '1',
        ...pytestOptions(host.argumentsIn(folder, 'pytest'), host.variable('PYTEST_ADDOPTS')),
      },
    });
    const failed = captured(finished.stdout, /^(?:FAILED|ERROR) (\S+\.py.*?)(?: - .*)?$/);
    for (const file of filesOf(targets)) {
      const reported = (await host.readReport(`${copy}/${output}/${relativeTo(folder, file)}.meta`))?.files[0];
      if (reported === undefined) continue;
      for (const [mutant, index] of indexesIn(reported, file, mutants, project))
        results.set(mutant, reported.mutants[index] as ReportedMutant);
    }
    if (finished.exitCode === 0) return;
    // mutmut also fails when none of the keys exists any more, which the second run puts right.
    if (results.size === 0 || failed.length > 0 || targets.some((one) => keys.includes(results.get(one)?.name ?? '')))
      throw failure('mutmut tested no mutant. The tests must pass without one.', finished, failed);
  };
  const keys = targets.flatMap(({ name }) => name ?? []);
  await test(keys);
  // A function's mutants are numbered in turn, so a pragma or an edit may have given some of them other keys.
  const renumbered = targets.flatMap((one) => results.get(one)?.name ?? []).filter((key) => !keys.includes(key));
  if (renumbered.length > 0) await test(renumbered);

  const coveringOf = coveringTestFiles(host.readText(`${copy}/${output}/mutmut-stats.json`));
  const everyTest = allTestFiles(project, folder);
  const outcomes: Outcomes = new Map();
  for (const [mutant, { status, name }] of results) {
    const covering = coveringOf(name ?? '').map((path) => joinPath(folder, path));
    const known = covering.length > 0 && covering.every((path) => project.files.has(path));
    outcomes.set(mutant, { status, testFiles: known ? covering : everyTest });
  }
  return outcomes;
}

/** The program folders of the project's virtual environments, nearest first, and then of the active one. */
function environments(toolFolder: string, host: RetestHost): string[] {
  const own = ancestorsOf(toolFolder).flatMap((folder) =>
    environmentNames.map((name) => host.pathOf(joinPath(folder, name))),
  );
  const active = host.variable('VIRTUAL_ENV');
  return [...own, ...(active === undefined ? [] : [active])].flatMap((folder) => [
    `${folder}/bin`,
    `${folder}/Scripts`,
  ]);
}

/** Newer releases let a project move `mutants/`. Outside the project it would be outside our copy too. */
function outputFolder(toolFolder: string, { files }: Codebase): string {
  const settings = ['pyproject.toml', 'setup.cfg']
    .map((name) => files.text(joinPath(toolFolder, name))?.text ?? '')
    .join('\n');
  const folder = /^[ \t]*mutants_dir[ \t]*[=:][ \t]*["']?([^"'\r\n]+)/m.exec(settings)?.[1]?.trim() ?? 'mutants';
  if (/^(?:[/\\]|\w:)|\.\./.test(folder))
    throw new NotRun(
      `mutmut's mutants_dir is ${folder}, outside the project, where a re-test would overwrite your results.`,
    );
  return joinPath(folder);
}

/** mutmut records which tests run each function, but not which one failed. */
function coveringTestFiles(stats: string | null): (key: string) => string[] {
  const { tests_by_mangled_function_name: tests } = JSON.parse(stats ?? '{}') as {
    tests_by_mangled_function_name?: Record<string, string[]>;
  };
  return (key) => [...new Set(tests?.[key.replace(/__mutmut_\d+$/, '')]?.map((test) => test.replace(/::.*/s, '')))];
}

function allTestFiles({ files }: Codebase, folder: string): string[] {
  return files
    .all()
    .filter((file) => isWithin(folder, file) && /(?:^|\/)(?:tests?\/|test|conftest).*\.py$|_test\.py$/.test(file));
}
