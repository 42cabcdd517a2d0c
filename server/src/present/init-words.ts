import type { Verdict } from '../analysis/gate/verdict';
import { placeOf } from '../model/findings';
import { packagesWithoutData } from './missing-data';
import { verdictSentence } from './summary';

const mostListed = 10;

const noTestResults =
  'There are no test results, so only the skips in the source are known. Run `unproven run tests`, then `unproven baseline --write`.';

const noCoverage =
  'No report measures coverage, so there is no floor. Run `unproven run coverage`, then `unproven init` again.';

const onlyTestsMeasured =
  "The coverage report measures no product code, so there is no floor. Look at the coverage tool's own settings, such as `source` or `include`.";

export const noReportsYet =
  'There are no reports to set the gate up from. Write them first with `unproven run`, or with the commands that `unproven doctor` prints.';

/** A line for each thing that the gate cannot check because a report is missing. */
export function missingData(verdict: Verdict): string[] {
  const { evidence, coverage, mutation, reports } = verdict;
  const lines = packagesWithoutData(verdict)
    .filter(([label]) => mutation !== null || !label.includes('mutation'))
    .map(([label, names]) => `${label}: ${names}.`);
  const measuresSomething = evidence.usable && reports.some(({ kind, placed }) => kind === 'coverage' && placed > 0);
  if (evidence.tests === null) lines.push(noTestResults);
  if (coverage === null) lines.push(measuresSomething ? onlyTestsMeasured : noCoverage);
  return lines;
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
