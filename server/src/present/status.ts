import { hasBadRun, isBroken, type Verdict } from '../analysis/gate/verdict';
import { groupBy, onceForEach, sum } from '../base/collections';
import { plainMarkdown, sentenceMarkdown } from '../base/markdown';
import { age, count, excerpt } from '../base/words';
import type { Status } from '../model/display';
import type { Finding } from '../model/finding';
import { lineCountOf } from '../model/findings';
import { kinds, urgentKinds } from '../model/kinds';
import type { FileView } from './file-view';
import { summaryOf, verdictSentence } from './summary';

const mostListed = 6;

const headings: Readonly<Record<Status['verdict'], string>> = {
  holds: 'the gate holds',
  unproved: 'not proved yet',
  fails: 'the gate fails',
  'cannot-judge': 'cannot judge',
  'no-reports': '',
};

/** The status item: every folder's verdict together, and what is missing or old for the active file. */
export function statusOf(
  judged: readonly { name: string; verdict: Verdict }[],
  active: FileView | null,
  leftOut: number,
  provesOnSave = false,
): Status {
  // A save runs only the tests that reach its mutants, so it may clear the last finding while another test fails.
  const outcomeOf = (verdict: Verdict): Status['verdict'] =>
    provesOnSave && verdict.outcome === 'holds' && !hasCurrentTests(verdict) ? 'unproved' : verdict.outcome;
  const verdicts = judged.map(({ verdict }) => verdict);
  const speaking = verdicts.filter((verdict) => !isSilent(verdict));
  const worst =
    (['cannot-judge', 'fails', 'unproved', 'holds'] as const).find((outcome) =>
      speaking.some((verdict) => outcomeOf(verdict) === outcome),
    ) ?? 'no-reports';
  const reports = verdicts
    .flatMap((verdict) => verdict.evidence.reports)
    .filter(({ status }) => status !== 'unrelated' && status !== 'superseded');
  const running = reports.flatMap(({ progress }) => progress ?? []);
  const counted = (amount: number, noun: string, plural?: string): string[] =>
    amount === 0 ? [] : [count(amount, noun, plural)];
  const total = (name: keyof Status['counts'] | 'baselined'): number => sum(verdicts, (one) => digestOf(one)[name]);
  const failing = (kind: Finding['kind']): number =>
    sum(verdicts, (one) => digestOf(one).failing.get(kind)?.length ?? 0);
  const unfiltered = judged.flatMap(({ name, verdict: { whyUnfiltered: cause } }) =>
    cause === null ? [] : [judged.length > 1 ? `${name}: ${cause}` : cause],
  );
  const notes = [
    ...counted(total('baselined'), 'baselined', 'baselined'),
    ...(unfiltered.length === 0 ? [] : ['changed lines unknown']),
    ...(running.length === 0
      ? []
      : [`mutants ${sum(running, ({ done }) => done)}/${sum(running, (run) => run.total)} tested`]),
    ...counted(reports.filter((report) => isBroken(report) && report.progress === null).length, 'unreadable report'),
    ...counted(verdicts.flatMap(({ problems }) => problems).length, 'configuration error'),
    ...urgentKinds.flatMap((kind) => counted(failing(kind), kinds[kind].failure?.[0] ?? '', kinds[kind].failure?.[1])),
    ...(speaking.length === 0 || active === null ? [] : fileNotes(active)),
  ];
  const tooltip = judged.flatMap(({ name, verdict }) => [
    ...(judged.length > 1 ? [`### ${plainMarkdown(name)}`] : []),
    ...describe(verdict, outcomeOf(verdict) === 'unproved'),
    // Any other verdict has the cause among its blockers.
    ...(isSilent(verdict) && verdict.whyUnfiltered !== null ? [sentenceMarkdown(verdict.whyUnfiltered)] : []),
  ]);
  return {
    verdict: worst,
    counts: {
      survivors: total('survivors'),
      unreached: total('unreached'),
      uncovered: total('uncovered'),
      skips: total('skips'),
    },
    badge: {
      value: sum(speaking, ({ failing, blockers }) => failing.length || blockers.length),
      tooltip: speaking.flatMap((verdict) => (verdict.outcome === 'holds' ? [] : verdictSentence(verdict))).join(' '),
    },
    headings: {
      findings: headings[worst],
      reviews: String(sum(verdicts, ({ evidence }) => evidence.exceptions.length) || ''),
      reports: String(sum(verdicts, ({ reports: own }) => own.length) || ''),
    },
    notes,
    changedSince: verdicts.find(({ changed }) => changed !== null)?.changed?.ref ?? null,
    whyUnfiltered: unfiltered.length === 0 ? null : unfiltered.join(' '),
    tooltip: [
      ...tooltip,
      ...(leftOut === 0 ? [] : [`${count(leftOut, 'finding')} left out of Problems; the Unproven view has them all.`]),
    ].join('\n\n'),
  };
}

/** Whether no tool has run in the folder yet. That is not shown as a failure. */
function isSilent({ evidence, problems }: Verdict): boolean {
  return !evidence.usable && problems.length === 0 && !evidence.reports.some(isBroken) && !hasBadRun(evidence);
}

function hasCurrentTests({ reports, outdatedReports }: Verdict): boolean {
  return outdatedReports.length === 0 && reports.some(({ kind }) => kind !== 'mutation');
}

function fileNotes({ result, isScored }: FileView): string[] {
  const { coverage, mutants, outdatedReports } = result;
  return [
    ...(isScored && coverage === null ? ['no coverage data'] : []),
    ...(coverage?.summaryOnly === true ? ['no line data'] : []),
    ...(isScored && mutants.length === 0 ? ['not mutation-tested'] : []),
    ...(outdatedReports.length > 0 ? ['outdated'] : []),
  ];
}

function describe(verdict: Verdict, isUnproved: boolean): string[] {
  if (isSilent(verdict)) return ['No reports yet. The Unproven view has the buttons that write them.'];
  const { summary, runNews } = digestOf(verdict);
  const list = (lines: readonly string[]): string[] => {
    const more = lines.length > mostListed ? [`and ${lines.length - mostListed} more`] : [];
    return lines.length === 0 ? [] : [`- ${[...lines.slice(0, mostListed), ...more].join('\n- ')}`];
  };
  return [
    isUnproved
      ? '**Nothing fails so far.** Prove My Change runs all the tests and gives the verdict.'
      : `**${plainMarkdown(verdictSentence(verdict))}**`,
    ...list([...verdict.blockers, ...runNews].map((sentence) => sentenceMarkdown(excerpt(sentence, 400)))),
    summary.map(([label, sentence]) => `${label}: ${plainMarkdown(sentence)}`).join('  \n'),
    ...list(
      verdict.reports.map(
        ({ path, writtenAt, status }) =>
          `${plainMarkdown(path)}, ${age(writtenAt, Date.now())}${status === 'ok' ? '' : `, ${status}`}`,
      ),
    ),
  ];
}

const uncoveredLinesOf = onceForEach((findings: readonly Finding[]) =>
  sum(findings, (finding) => (finding.kind === 'uncovered' ? lineCountOf(finding) : 0)),
);

/**
 * Cached for each verdict: the status is requested on every switch of editor, and there may be hundreds of thousands of
 * findings.
 */
const digestOf = onceForEach((verdict: Verdict) => {
  const open = (wanted: Finding['kind']): number =>
    sum(verdict.besidesLines, ({ kind, state, baselined, advisory }) =>
      Number(kind === wanted && state === 'open' && baselined !== true && !advisory),
    );
  const runNews = verdict.evidence.elsewhere.filter(({ kind }) => kind === 'run').map(({ message }) => message);
  return {
    survivors: open('survivor'),
    unreached: open('uncovered-mutant'),
    uncovered: sum(verdict.byFile, uncoveredLinesOf),
    skips: open('skip'),
    baselined: sum(verdict.besidesLines, ({ baselined = false }) => Number(baselined)),
    failing: groupBy(verdict.failing, ({ kind }) => kind),
    runNews,
    summary: summaryOf(verdict),
  };
});
