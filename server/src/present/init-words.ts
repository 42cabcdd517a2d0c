import type { Verdict } from '../analysis/gate/verdict';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { packagesWithoutData } from './missing-data';
import { verdictSentence } from './summary';

const mostListed = 10;
const reportKinds = ['tests', 'coverage', 'mutation'] as const;

const unguarded: Readonly<Record<ReportKind, string>> = {
  coverage:
    'No report measures coverage, so there is no floor. Run `unproven run coverage`, then `unproven init` again.',
  mutation:
    'No file is mutation-tested, so a weakened test goes unnoticed. Run `unproven run mutation`, then `unproven baseline --write`.',
  tests:
    'There are no test results, so only the skips in the source are known. Run `unproven run tests`, then `unproven baseline --write`.',
};

export const noReportsYet =
  'There are no reports to set the gate up from. Write them first with `unproven run tests coverage mutation`, or with the commands that `unproven doctor` prints.';

/** What the gate cannot guard for want of a report. */
export function missingData(verdict: Verdict): string[] {
  return [
    ...packagesWithoutData(verdict).map(([label, names]) => `${label}: ${names}.`),
    ...reportKinds.filter((kind) => !hasData(verdict, kind)).map((kind) => unguarded[kind]),
  ];
}

function hasData({ coverage, mutation, evidence: { tests } }: Verdict, kind: ReportKind): boolean {
  return { coverage, mutation, tests }[kind] !== null;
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

export function ciStep(verdict: Verdict, files: ProjectFiles): string[] {
  const command = files.has('package.json') ? 'npx --no unproven' : 'unproven';
  const base = 'origin/${{ github.base_ref || github.event.repository.default_branch }}';
  return [
    'Commit unproven.toml and unproven-baseline.toml. In CI, check out with `fetch-depth: 0`, and add this step after the one',
    `that writes the same reports, such as \`${command} run ${reportKinds.filter((kind) => hasData(verdict, kind)).join(' ')}\`:`,
    '',
    '  - name: Unproven',
    `    env: { BASE: "${base}" }`,
    `    run: ${command} check --changed "$BASE" --format github`,
    '',
    'Outside GitHub Actions, run `unproven check --changed origin/main` with your default branch.',
  ];
}
