import type { Verdict } from '../analysis/gate/verdict';
import { groupBy } from '../base/collections';
import { folderLabel, isWithin } from '../base/paths';
import { age, count } from '../base/words';
import type { Evidence, ReportStatus } from '../model/evidence';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { recipesFor } from '../toolchains/recipes';
import { setAsideDetail } from './set-aside';

export const reportKindWords: Readonly<Record<ReportKind, string>> = {
  coverage: 'coverage',
  mutation: 'mutation',
  tests: 'test results',
};

/** The lines of `unproven doctor`: each report found, how its paths resolved, and how to get what is missing. */
export function doctorLines(verdict: Verdict, files: ProjectFiles, rootPath: string, now: number): string[] {
  const { evidence } = verdict;
  const { reports, scope } = evidence;
  const problems = verdict.problems.map((problem) => `  ${placeOf(problem)}: ${problem.message}`);
  const unplacedSkips = evidence.elsewhere.filter(({ kind }) => kind === 'skip').map(({ message }) => `  ${message}`);
  const advice = [
    ...groupBy(missingRecipes(evidence, files), ({ toolchain, folder }) => `${toolchain}, in ${folderLabel(folder)}`),
  ].flatMap(([heading, recipes]) => [
    `  ${heading}`,
    ...recipes.map(({ kind, command }) => `    ${`${reportKindWords[kind]}:`.padEnd(14)}${command}`),
  ]);
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ['', heading, ...lines];
  return [
    `Root: ${rootPath}${scope === '' ? '' : `, narrowed to ${scope}`}`,
    ...section('Files that cannot be used', problems),
    ...(reports.length === 0
      ? ['', 'No reports were found. One in an unusual place can be named under `artifacts` in unproven.toml.']
      : []),
    ...section(
      `Reports (${reports.length})`,
      reports.flatMap((report) => describe(report, now)),
    ),
    ...section('Skips that could not be placed', unplacedSkips),
    ...section('Set aside', setAsideDetail(evidence.setAside)),
    ...section('To write the reports that are missing, run', advice),
  ];
}

/** The commands for each kind of report that a toolchain's folder does not have yet. */
export function missingRecipes(evidence: Evidence, files: ProjectFiles): ReturnType<typeof recipesFor> {
  const counting = evidence.reports.filter(
    ({ status, placed, unmatched }) => status !== 'unrelated' && (placed > 0 || unmatched.length === 0),
  );
  const recipes = recipesFor(files).filter(
    ({ folder }) => isWithin(evidence.scope, folder) || isWithin(folder, evidence.scope),
  );
  return recipes.filter(({ folder, kind }) => {
    const hasReport = counting.some(
      (report) => report.kind === kind && (kind === 'tests' || isWithin(folder, report.path)),
    );
    const isMeasured = evidence.files.some(
      ({ file, coverage, mutants }) =>
        isWithin(folder, file) && (kind === 'coverage' ? coverage !== null : kind === 'mutation' && mutants.length > 0),
    );
    return !hasReport && !isMeasured;
  });
}

function describe(
  { path, format, status, message, writtenAt, placed, rules, unmatched }: ReportStatus,
  now: number,
): string[] {
  const written = writtenAt === 0 ? [] : [`written ${age(writtenAt, now)}`];
  return [
    `  ${path}`,
    `    ${[format ?? 'unknown format', ...written, status === 'unrelated' ? 'not used' : status].join(', ')}`,
    ...(message === null || (status === 'ok' && placed > 0 && unmatched.length > 0) ? [] : [`    ${message}`]),
    ...(placed + unmatched.length === 0
      ? []
      : [
          `    ${placed} of ${count(placed + unmatched.length, 'path')} placed${rules.length === 0 ? '' : `: ${rules.join('; ')}`}`,
        ]),
    ...unmatched.map((entry) => `    not placed: ${entry.path} ${entry.message}`),
  ];
}
