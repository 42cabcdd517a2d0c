import type { Verdict } from '../analysis/gate/verdict';
import { placeOf } from '../model/findings';
import { packagesWithoutData } from './missing-data';
import { verdictSentence } from './summary';

const mostListed = 10;
const reportKinds = ['tests', 'coverage'] as const;

const unguarded: Readonly<Record<(typeof reportKinds)[number], string>> = {
  coverage:
    'No report measures coverage, so there is no floor. Run `unproven run coverage`, then `unproven init` again.',
  tests:
    'There are no test results, so only the skips in the source are known. Run `unproven run tests`, then `unproven baseline --write`.',
};

const onlyTestsMeasured =
  "The coverage report measures no product code, so there is no floor. Look at the coverage tool's own settings, such as `source` or `include`.";

export const noReportsYet =
  'There are no reports to set the gate up from. Write them first with `unproven run`, or with the commands that `unproven doctor` prints.';

/** A line for each thing that the gate cannot check because a report is missing. */
export function missingData(verdict: Verdict): string[] {
  return [
    ...packagesWithoutData(verdict)
      .filter(([label]) => verdict.mutation !== null || !label.includes('mutation'))
      .map(([label, names]) => `${label}: ${names}.`),
    ...reportKinds
      .filter((kind) => (kind === 'tests' ? verdict.evidence.tests : verdict.coverage) === null)
      .map((kind) =>
        kind === 'coverage' &&
        verdict.evidence.usable &&
        verdict.reports.some((one) => one.kind === kind && one.placed > 0)
          ? onlyTestsMeasured
          : unguarded[kind],
      ),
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

export const ciAdvice =
  'Commit unproven.toml and unproven-baseline.toml. `unproven init --ci github` or `--ci gitlab` writes a workflow that runs `unproven prove` on each change.';
