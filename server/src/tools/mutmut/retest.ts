import { ancestorsOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import type { ReportedMutant } from '../../model/facts';
import { failure, type MutantOutcome, NotRun, type RetestHost } from '../retest';
import { type Codebase, indexOfMutant, type SitedMutant } from '../tool';

/** mutmut always writes to `mutants/` where it runs, so it runs in a copy of the project. */
export async function retestWithMutmut(
  mutant: SitedMutant,
  project: Codebase,
  host: RetestHost,
): Promise<MutantOutcome> {
  const { file, toolFolder } = mutant;
  const program = host.findProgram('mutmut', environments(toolFolder, host));
  if (program === null)
    throw new NotRun("mutmut is not installed in the project's virtual environment or on the PATH.");
  const output = outputFolder(toolFolder, project);
  const copy = `${host.scratch}/project`;
  await host.copyFolder(host.pathOf(toolFolder), copy, [output]);

  const test = async (key: string): Promise<ReportedMutant> => {
    const finished = await host.run({
      program,
      args: ['run', '--max-children', '1', key],
      cwd: copy,
      env: { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1' },
    });
    const reported = (await host.readReport(`${copy}/${output}/${relativeTo(toolFolder, file)}.meta`))?.files[0];
    if (reported === undefined) throw failure(`mutmut made no mutants of ${file}.`, finished);
    const result = reported.mutants[indexOfMutant(reported, mutant, project)];
    if (result === undefined)
      throw new NotRun('mutmut excludes this mutant or no longer makes it. Run it in full for a new report.');
    if (result.name === key && (finished.exitCode !== 0 || result.status === 'pending')) {
      throw failure('mutmut did not test the mutant. The tests must pass without it.', finished);
    }
    return result;
  };
  // A function's mutants are numbered in turn, so a pragma or an edit may have given this one another key.
  const first = await test(mutant.name ?? '');
  const { status, name } = first.name === mutant.name ? first : await test(first.name ?? '');
  const covering = coveringTestFiles(host.readText(`${copy}/${output}/mutmut-stats.json`), name ?? '').map((path) =>
    joinPath(toolFolder, path),
  );
  const known = covering.length > 0 && covering.every((path) => project.files.has(path));
  return { status, testFiles: known ? covering : allTestFiles(project, toolFolder) };
}

/** The program folders of the project's virtual environments, nearest first, and then of the active one. */
function environments(toolFolder: string, host: RetestHost): string[] {
  const own = ancestorsOf(toolFolder).flatMap((folder) =>
    ['.venv', 'venv', 'env'].map((name) => host.pathOf(joinPath(folder, name))),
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
function coveringTestFiles(stats: string | null, key: string): string[] {
  const { tests_by_mangled_function_name: tests } = JSON.parse(stats ?? '{}') as {
    tests_by_mangled_function_name?: Record<string, string[]>;
  };
  return [...new Set(tests?.[key.replace(/__mutmut_\d+$/, '')]?.map((test) => test.replace(/::.*/s, '')))];
}

function allTestFiles({ files }: Codebase, folder: string): string[] {
  return files
    .all()
    .filter((file) => isWithin(folder, file) && /(?:^|\/)(?:tests?\/|test|conftest).*\.py$|_test\.py$/.test(file));
}
