import { groupBy } from '../../base/collections';
import { baseName, folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import type { MutantStatus, ReportedMutant } from '../../model/facts';
import { captured, failure, NotRun, type RetestHost } from '../retest';
import { type Batch, type Codebase, filesOf, type Outcomes, type Retester, type SitedMutant } from '../tool';
import { type Build, buildFileNames, buildOf, gradleStatements, mavenArguments, moduleOf } from './builds';

/** PIT runs no less than a class, so a re-test judges every mutant of the targets' classes. */
export const pitRetester: Retester = {
  folderOf: ({ file, toolFolder }, { files }) => moduleOf(file, files) ?? toolFolder,
  run: runPit,
  command: ({ folder, targets }, project) =>
    // Gradle's plug-in takes its classes from the build file alone.
    buildOf(folder, project).program === 'gradle'
      ? ['gradle', 'pitest']
      : ['mvn', ...mavenArguments('', { classes: classesOf(targets), reportFolder: 'target/pit-reports/retest' })],
};

const reportName = 'mutations.xml';

/** A POM's own settings overrule the command line's, also on where the report goes, so the build runs in a copy. */
async function runPit({ folder, targets, mutants }: Batch, project: Codebase, host: RetestHost): Promise<Outcomes> {
  const build = buildOf(folder, project);
  const copy = `${host.scratch}/project`;
  const isOutput = (inside: string): boolean =>
    baseName(inside) === build.output &&
    buildFileNames.some((name) => project.files.has(joinPath(build.root, folderOf(inside), name)));
  await host.copyFolder(host.pathOf(build.root), copy, (inside) => isOutput(inside) || baseName(inside) === reportName);
  const program = host.findProgram(`${build.program}w`, [copy]) ?? host.findProgram(build.program, []);
  if (program === null) throw new NotRun(`\`${build.program}\` is not on the PATH, and the project has no wrapper.`);
  const module = relativeTo(build.root, folder);
  const own = host.argumentsIn(build.root, build.program === 'mvn' ? 'maven' : 'gradle');
  const args = [...argumentsOf(build, module, classesOf(targets), host), ...own];
  const finished = await host.run({ program, args, cwd: copy, env: {} });

  const reports = await host.findFiles(module === '' ? copy : `${copy}/${module}`, reportName);
  const results: { readonly path: string; readonly mutants: readonly ReportedMutant[] }[] = [];
  for (const report of reports) results.push(...((await host.readReport(report))?.files ?? []));
  if (results.length === 0) {
    const output = [...finished.stdout, ...finished.stderr];
    const failed = captured(output, /testClass=([^\]]*?, name=.*)\] did not pass without mutation/).map(testName);
    throw failure('PIT wrote no report. The code must build and the tests pass without a mutant.', finished, failed);
  }
  const tests = project.files
    .all()
    .filter((file) => isWithin(folder, file) && /\/src\/\w*[tT]est\w*\//.test(`/${file}`));
  const killers = killingTestFiles(reports.map((report) => host.readText(report)).join('\n'), tests);
  const outcomes: Outcomes = new Map();
  for (const file of filesOf(targets)) {
    // `a/util/Fee.java` also ends with the path of a namesake in the package `util`, so the longest path is its own.
    const reported = results
      .filter(({ path }) => `/${file}`.endsWith(`/${path}`) || isDeclaredIn(file, path, project))
      .sort((a, b) => b.path.length - a.path.length);
    const own = mutants.filter((mutant) => mutant.file === file);
    for (const [mutant, status] of pair(own, reported[0]?.mutants ?? [], project))
      outcomes.set(mutant, { status, testFiles: status === 'killed' ? killers : tests });
  }
  return outcomes;
}

function argumentsOf({ program }: Build, module: string, classes: readonly string[], host: RetestHost): string[] {
  if (program === 'mvn') {
    // The modules that this one needs are built with it, and have none of the classes.
    return ['-B', ...mavenArguments(module, { classes, mayFindNothing: module !== '' }), '-DwithHistory=false'];
  }
  const script = `${host.scratch}/retest.gradle`;
  host.writeText(script, gradleScript(classes));
  return ['--no-daemon', '--console=plain', '--init-script', script, '--project-dir', module || '.', 'pitest'];
}

/** Unlike that of a narrow run, it keeps the build's own choice of tests. */
function gradleScript(classes: readonly string[]): string {
  return `gradle.projectsEvaluated {
  gradle.rootProject.allprojects.findAll { it.plugins.hasPlugin('info.solidsoft.pitest') }.each { project ->
    def pit = project.extensions.getByName('pitest')
    if (!pit.targetTests.getOrNull()) pit.targetTests.set(['*'])
    ${gradleStatements({ classes }).join('\n    ')}
  }
}
`;
}

/** The top-level class of each target. A `$` also occurs in methods, as in `a.Fee.lambda$cap$0(I)Z`. */
function classesOf(targets: readonly SitedMutant[]): string[] {
  return targets.flatMap(({ name }) => /^[\p{L}\p{N}_.]+(?=(?:\$[^.(]*)?\.[^.(]*\()/u.exec(name ?? '')?.[0] ?? []);
}

/** A Kotlin file need not lie in its package's folder. */
function isDeclaredIn(file: string, path: string, { files }: Codebase): boolean {
  const declared = /^package +([\w.]+)/m.exec(files.text(file)?.text ?? '')?.[1] ?? '';
  return path === joinPath(...declared.split('.'), baseName(file));
}

/** An edit in a method renumbers its instructions, so like mutants of one line are paired by their order. */
function pair(
  known: readonly SitedMutant[],
  reported: readonly ReportedMutant[],
  { files }: Codebase,
): [SitedMutant, MutantStatus][] {
  const kindOf = ({ mutator, description }: SitedMutant | ReportedMutant): string => `${mutator} ${description}`;
  const inOrder = <One extends { readonly name: string | null }>(alike: readonly One[]): One[] =>
    alike.toSorted((a, b) => (a.name ?? '').localeCompare(b.name ?? '', 'en', { numeric: true }));
  const fresh = groupBy(reported, (one) => `${one.line} ${kindOf(one)}`);
  const old = groupBy(known, (one) => `${files.text(one.file)?.lineAt(one.range.start)} ${kindOf(one)}`);
  return [...old].flatMap(([key, alike]) => {
    const now = inOrder(fresh.get(key) ?? []);
    return inOrder(alike).flatMap((mutant, at): [SitedMutant, MutantStatus][] => {
      const result = now.length === alike.length ? now[at] : now.find(({ name }) => name === mutant.name);
      return result === undefined ? [] : [[mutant, result.status]];
    });
  });
}

/** The files of the classes that killed a mutant in this run, or all of `tests` when one of them cannot be found. */
function killingTestFiles(report: string, tests: readonly string[]): readonly string[] {
  const names = new Set(Array.from(report.matchAll(/<killingTests?>([^<]+)/g), ([, test = '']) => test));
  const found = [...names].map((name) => {
    const words = new Set(name.split(/\W/));
    return tests.filter((file) => words.has(baseName(file).replace(/\.\w+$/, '')));
  });
  return found.length > 0 && found.every((some) => some.length > 0) ? [...new Set(found.flat())] : tests;
}

/** From `a.FeeTest, name=[engine:junit-jupiter]/[class:a.FeeTest]/[method:caps()]`, or JUnit 4's `name=caps(a.FeeTest)`. */
function testName(description: string): string {
  const [, testClass = '', name = ''] = /(\w+), name=(.*)/.exec(description) ?? [];
  const method = /(?:method:|test-template:|^)(\w+)\(/.exec(name)?.[1];
  return method === undefined ? testClass : `${testClass}.${method}`;
}
