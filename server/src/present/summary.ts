import { formatFigure, formatPercent, type MutationFigure } from '../analysis/gate/figures';
import type { Verdict } from '../analysis/gate/verdict';
import { isRunOfTimeouts } from '../analysis/mutants/runs';
import { onceForEach, sum } from '../base/collections';
import { isWithin } from '../base/paths';
import { count, someOf } from '../base/words';
import type { FileEvidence } from '../model/evidence';
import type { Finding } from '../model/finding';
import { neverRan, placeOf } from '../model/findings';
import { resultsFolder } from '../model/results';
import { recordsFolder } from '../model/stamp';
import { countsByKind, baselineSentence } from './baseline-words';
import { coverageWords } from './coverage-words';
import { listed, packagesWithoutData } from './missing-data';
import { setAsidePhrases } from './set-aside';

/** The verdict's figures, a label and a sentence each, in the same words for the terminal, CI and the editor. */
export function summaryOf(verdict: Verdict): [label: string, text: string][] {
  const { coverage, mutation, evidence, besidesLines, changed, outdatedReports } = verdict;
  const rows: [string, string][] = [];
  if (evidence.reports.length > 0 || mutation !== null) {
    const merged = evidence.files.some((file) => file.coverage?.merged === true) ? ', merged from several reports' : '';
    const covered = coverageWords(coverage, evidence.files);
    rows.push(['Coverage', covered === null ? 'no coverage data' : covered + merged]);
    rows.push(['Mutation', mutation === null ? 'not mutation-tested' : mutationSentence(mutation)]);
    rows.push(...packagesWithoutData(verdict));
    const reach = mutation === null ? null : reachSentence(verdict.mutationReach);
    if (reach !== null) rows.push(['Score covers', reach]);
    rows.push(...storedRows(evidence.files));
    const { tests } = evidence;
    rows.push([
      'Tests',
      tests === null ? 'no test results' : `${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`,
    ]);
  }
  const skips = besidesLines.filter(({ kind }) => kind === 'skip');
  const open = skips.filter(({ state }) => state === 'open').length;
  const harmless = skips.filter(({ state, advisory }) => state === 'open' && advisory);
  const elsewhere = harmless.filter((skip) => !neverRan(skip)).length;
  const conditional = evidence.notices.length;
  const notices =
    conditional === 0
      ? ''
      : `; ${count(conditional, 'conditional skip')} in the source will count once there is an allow-list`;
  rows.push([
    'Skips',
    `${open - harmless.length} unreviewed, ${elsewhere === 0 ? '' : `${elsewhere} passed in some job, `}${skips.length - open} reviewed${changed === null ? '' : ' on changed lines'}${notices}`,
  ]);
  const unlisted = harmless.filter(neverRan);
  if (unlisted.length > 0) rows.push(['Never ran', `the tests at ${listed(unlisted.map(placeOf))}`]);
  const idle = besidesLines.filter(({ kind }) => kind === 'idle-test');
  if (idle.length > 0) rows.push(['Idle tests', listed(idle.map(placeOf))]);
  const baseline = baselineSentence(verdict);
  if (baseline !== null) rows.push(['Baseline', baseline]);
  const old = besidesLines.filter((finding) => finding.old === true);
  if (old.length > 0) rows.push(['Old', `${countsByKind(old)}, as at the merge base`]);
  if (changed !== null) {
    const figure =
      changed.figure === null || changed.figure.total === 0
        ? 'no changed line is measured'
        : `${formatFigure(changed.figure)} covered`;
    rows.push(['Changed lines', `since ${changed.ref}: ${figure}`]);
    if (changed.notMeasured.length > 0) rows.push(['Not measured', listed(changed.notMeasured, 50)]);
  }
  if (outdatedReports.length > 0) {
    const outdated = sum(verdict.byFile, outdatedAmong);
    const advice = outdated === 0 ? 'Run' : `${count(outdated, 'outdated finding')} still counted; run`;
    const changedFiles = evidence.runs?.changedFiles ?? [];
    const others = outdatedReports.filter(
      (path) => path !== resultsFolder && (changedFiles.length === 0 || !isWithin(recordsFolder, path)),
    );
    const due = evidence.files.filter((own) => own.outdatedReports.includes(resultsFolder)).map(({ file }) => file);
    const causes = [
      ...(changedFiles.length === 0 ? [] : [`${listed(changedFiles, 3)} changed since the tests ran`]),
      ...(due.length === 0 ? [] : [`the mutants of ${listed(due, 3)} were tested with other code or tests`]),
      ...(others.length === 0 ? [] : [`${listed(others)}: the code has changed since`]),
    ];
    rows.push(['Outdated', `${causes.join('; ')}. ${advice} the tools again`]);
  }
  if (evidence.unplacedMissedLines > 0)
    rows.push(['Not placed', `${count(evidence.unplacedMissedLines, 'missed line')} in no known file`]);
  if (evidence.setAside.length > 0)
    rows.push(['Set aside', `${setAsidePhrases(evidence.setAside).join('; ')}. \`unproven doctor\` has the detail`]);
  return [...rows, ...evidence.warnings.map((warning): [string, string] => ['Warning', warning])];
}

function storedRows(files: readonly FileEvidence[]): [string, string][] {
  const all = files.flatMap(({ stored }) => stored ?? []);
  const untested = sum(all, ({ due }) => sum(due, ({ status }) => Number(status === 'pending')));
  const kills = sum(all, ({ due }) => due.length) - untested;
  const amounts = (...parts: [amount: number, one: string, many: string][]): string =>
    parts.flatMap(([amount, one, many]) => (amount === 0 ? [] : count(amount, one, many))).join('; ');
  const due = amounts(
    [
      kills,
      'mutant was killed; test it again, as its code or tests have changed',
      'mutants were killed; test them again, as their code or tests have changed',
    ],
    [untested, 'mutant has not been tested', 'mutants have not been tested'],
  );
  const leftOut = amounts(
    [sum(all, ({ unbuilt }) => unbuilt), 'mutant in code that is not built', 'mutants in code that is not built'],
    [sum(all, ({ invalid }) => invalid), 'mutant that does not compile', 'mutants that do not compile'],
  );
  const commits = [...new Set(all.flatMap(({ pulledFrom }) => pulledFrom?.slice(0, 7) ?? []))];
  const rows: [string, string][] = [
    ['From CI', commits.length === 0 ? '' : `mutation results that were tested at ${someOf(commits)}`],
    ['Due', due && `${due}. \`unproven retest\` does so`],
    ['Left out', leftOut],
  ];
  return rows.filter(([, text]) => text !== '');
}

const outdatedAmong = onceForEach((findings: readonly Finding[]) => sum(findings, ({ outdated }) => Number(outdated)));

/** The test counts and the coverage, for the notification after a run. */
export function testFigures({ evidence: { tests }, coverage }: Verdict): string {
  const skipped = tests === null || tests.skipped === 0 ? '' : `, ${tests.skipped} skipped`;
  return [
    tests === null ? 'There are no test results.' : `${count(tests.passed, 'test')} passed${skipped}.`,
    ...(coverage === null ? [] : [`Coverage is ${formatFigure(coverage)}.`]),
  ].join(' ');
}

export function verdictSentence({ outcome, reasons }: Verdict): string {
  if (outcome === 'holds') return 'The gate holds.';
  return outcome === 'fails' ? `The gate fails: ${reasons.join(', ')}.` : 'The gate cannot judge.';
}

function mutationSentence(figure: MutationFigure): string {
  const { killed, timeout, survived, uncovered, reviewed, total } = figure;
  const outcomes = [
    `${killed} killed`,
    ...(timeout > 0 ? [`${timeout} timed out`] : []),
    `${survived} survived`,
    `${uncovered} not reached`,
  ];
  return `${total === 0 || isRunOfTimeouts(figure) ? 'no score' : `score ${formatPercent(figure)}`} (${outcomes.join(', ')}), ${reviewed} reviewed`;
}

/** Null when the score covers all of the source. */
function reachSentence({ sourceFiles, scoredFiles, narrowFiles, unrun }: Verdict['mutationReach']): string | null {
  if (scoredFiles === sourceFiles && narrowFiles === 0 && unrun === 0) return null;
  const inPart = narrowFiles === 0 ? '' : `, ${narrowFiles} of them only by narrow runs`;
  return `${scoredFiles} of ${count(sourceFiles, 'source file')}${inPart}${unrun === 0 ? '' : `; ${count(unrun, 'mutant')} not run`}`;
}
