import { formatFigure } from '../../analysis/gate/figures';
import type { FloorResult } from '../../analysis/gate/floors';
import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import { age, count } from '../../base/words';
import type { ReportStatus } from '../../model/evidence';
import { isMutantFinding } from '../../model/findings';
import { isCodeKind } from '../../model/kinds';
import { explainCommand, restSentence } from '../gaps/verdict-entries';
import { summaryOf, verdictSentence } from '../summary';
import type { Output, OutputContext } from './output';
import { andMore, type Paint, painter, titled } from './paint';
import { plain } from './plain-text';
import { failureSections, ignoredSection, uncoveredSection, warningSection } from './text-findings';

/** Above this many, passing floors and healthy reports are summarised in one line. */
const fewEnough = 3;
const most = { breaches: 50, reports: 5 };

/** What fails, then the summary and the verdict. The rest is counted. */
export const text: Output = (verdict, context) => {
  const paint = painter(context.colors);
  const sections = [
    ...failureSections(verdict, context.files, paint),
    warningSection(verdict, context.files, paint),
    uncoveredSection(verdict, paint),
    ignoredSection(verdict, paint),
    floorSection(verdict, paint),
    reportSection(verdict, context, paint),
    summarySection(verdict, paint),
  ];
  return [`${sections.flatMap((lines) => (lines.length === 0 ? [] : lines.join('\n'))).join('\n\n')}\n`];
};

function floorSection({ floors }: Verdict, paint: Paint): string[] {
  const row = ({ label, measure, figure, percent, holds, advisory, atBase }: FloorResult): string => {
    const state = holds ? paint('green', 'holds ') : paint(advisory ? 'yellow' : 'red', 'breach');
    const today = figure === null ? 'nothing measured' : formatFigure(figure, percent);
    const floor = `${advisory && !atBase ? 'advisory ' : ''}floor ${percent}%`;
    const before = atBase ? `; ${formatFigure(atBase, percent)} at the merge base` : '';
    return `  ${state}  ${plain(label)}: ${measure} ${today}, ${floor}${before}`;
  };
  const some = (wanted: readonly FloorResult[], limit: number): string[] => [
    ...wanted.slice(0, limit).map(row),
    ...andMore(wanted.length - limit),
  ];
  const holding = floors.filter(({ holds }) => holds);
  const breached = floors.filter(({ holds }) => !holds);
  const rows = [
    ...some(
      breached.filter(({ advisory }) => !advisory),
      most.breaches,
    ),
    ...some(
      breached.filter(({ advisory }) => advisory),
      fewEnough,
    ),
    ...(holding.length > fewEnough
      ? [`  ${paint('green', `${holding.length} floors hold`)}. --format json lists them`]
      : holding.map(row)),
  ];
  return titled('Floors', rows, paint);
}

function reportSection({ reports }: Verdict, { now }: OutputContext, paint: Paint): string[] {
  const needsALook = ({ status, message }: ReportStatus): boolean =>
    message !== null && status !== 'superseded' && status !== 'unrelated';
  const listed = reports.length <= fewEnough ? reports : reports.filter(needsALook).slice(0, most.reports);
  const rows = listed.flatMap(({ path, format, status, message, writtenAt }) => {
    const notes = [
      ...(format === null ? [] : [format]),
      ...(writtenAt === 0 ? [] : [age(writtenAt, now)]),
      ...(status === 'ok' ? [] : [status]),
    ];
    return [
      `${plain(`  ${path}`)}  ${paint('dim', notes.join(', '))}`,
      ...(status === 'ok' && message !== null ? [paint('yellow', `    ${message}`)] : []),
    ];
  });
  if (listed.length === reports.length) return titled('Reports', rows, paint);
  const sorts = groupBy(reports, ({ format, status }) => (status === 'ok' ? format : status));
  const oldest = reports.reduce(
    (time, { status, writtenAt }) => (status === 'ok' && writtenAt > 0 ? Math.min(time, writtenAt) : time),
    now,
  );
  const unseen = reports.filter(needsALook).length - listed.length;
  const tally = [...sorts].map(([sort, own]) => `${own.length} ${sort}`).join(', ');
  const all = `  ${count(reports.length, 'report')}: ${tally}; the oldest from ${age(oldest, now)}. \`unproven doctor\` lists them`;
  return titled(
    'Reports',
    [...rows, ...(unseen > 0 ? [`  and ${unseen} more with a warning`] : []), plain(all)],
    paint,
  );
}

const markHint = 'Kill a mutant with a better test, or excuse it: unproven mark ID --reason TEXT';
const allowHint =
  'Make a skipped test run, or excuse it: unproven allow ID --reason TEXT --owner NAME --runs-for-real TEXT';

function summarySection(verdict: Verdict, paint: Paint): string[] {
  const rest = restSentence(verdict);
  const rows = [...summaryOf(verdict), ...(rest === null ? [] : [['Not failing', rest] as const])];
  const width = Math.max(...rows.map(([label]) => label.length));
  const { failing, outcome, blockers } = verdict;
  const hints = [
    ...(failing.some(({ kind }) => isCodeKind(kind))
      ? [`See what to test first, and how: ${explainCommand(verdict)}`]
      : []),
    ...(failing.some(isMutantFinding) ? [markHint] : []),
    ...(failing.some(({ kind }) => kind === 'skip') ? [allowHint] : []),
  ];
  return [
    ...rows.map(([label, sentence]) => `${paint('bold', label.padEnd(width))}  ${plain(sentence)}`),
    '',
    paint(outcome === 'holds' ? 'green' : 'red', verdictSentence(verdict)),
    ...blockers.map((blocker) => plain(`  ${blocker}`)),
    ...(outcome === 'fails' ? hints.map((hint) => paint('dim', hint)) : []),
  ];
}
