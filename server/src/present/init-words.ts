import type { Verdict } from '../analysis/gate/verdict';
import { folderLabel } from '../base/paths';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { missingRecipes, reportKindWords } from './doctor';
import { packagesWithoutData } from './missing-data';
import { verdictSentence } from './summary';

const mostListed = 10;

const unguarded: Readonly<Record<ReportKind, string>> = {
  coverage: 'No report measures coverage, so there is no floor. Once one does, run `unproven init` again.',
  mutation:
    'No file is mutation-tested, so a weakened test goes unnoticed. Once some are, run `unproven baseline --write`.',
  tests:
    'There are no test results, so only the skips in the source are known. With results, run `unproven baseline --write`.',
};

/** The commands that write the reports which a project lacks. */
export function firstSteps({ evidence }: Verdict, files: ProjectFiles): string[] {
  return missingRecipes(evidence, files).map(
    ({ kind, folder, command }) =>
      `  For ${reportKindWords[kind]}${folder === '' ? '' : ` in ${folderLabel(folder)}`}: ${command}`,
  );
}

/** What the gate cannot guard for want of a report. */
export function missingData(verdict: Verdict, files: ProjectFiles): string[] {
  const figures = { coverage: verdict.coverage, mutation: verdict.mutation, tests: verdict.evidence.tests };
  const missing = (['coverage', 'mutation', 'tests'] as const).filter((kind) => figures[kind] === null);
  return [
    ...packagesWithoutData(verdict).map(([label, names]) => `${label}: ${names}.`),
    ...missing.map((kind) => unguarded[kind]),
    ...(missing.length === 0 ? [] : firstSteps(verdict, files)),
  ];
}

/** The verdict, and what still fails. */
export function standing(verdict: Verdict): string[] {
  const { failing, blockers } = verdict;
  return [
    verdictSentence(verdict),
    ...[...blockers, ...failing.map((finding) => `${placeOf(finding)} ${finding.message}`.trim())]
      .slice(0, mostListed)
      .map((line) => `  ${line}`),
    ...(failing.length > mostListed ? ['  `unproven check` lists them all.'] : []),
  ];
}

export function ciStep(files: ProjectFiles): string[] {
  const command = files.has('package.json') ? 'npx --no unproven' : 'unproven';
  const base = 'origin/${{ github.base_ref || github.event.repository.default_branch }}';
  return [
    'Commit unproven.toml and unproven-baseline.toml. In CI, check out with `fetch-depth: 0`, write the same reports, and add:',
    '',
    '  - name: Unproven',
    `    env: { BASE: "${base}" }`,
    `    run: ${command} check --changed "$BASE" --format github`,
    '',
    'Outside GitHub Actions, run `unproven check --changed origin/main` with your default branch.',
  ];
}
