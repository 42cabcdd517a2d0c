import { formatFigure } from '../../analysis/gate/figures';
import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import type { SourceText, Span } from '../../base/source-text';
import { age, count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { isCoverageFinding, isMutantFinding, placeOf } from '../../model/findings';
import { explainMutant } from '../explain/explain';
import { worstFirst } from '../ranking';
import { summaryOf, verdictSentence } from '../summary';
import type { Output, OutputContext } from './output';
import { plain } from './plain-text';

/** A terminal is no place for thousands of findings; JSON has them all. */
const most = { findings: 200, files: 50, ranges: 30, floors: 50, reports: 30 };

type Paint = (style: keyof typeof styles, text: string) => string;
const styles = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export const text: Output = (verdict, context) => {
  const paint: Paint = (style, words) =>
    context.colors ? `\u001b[${styles[style]}m${plain(words)}\u001b[0m` : plain(words);
  const sections = [
    ...findingSections(verdict, context, paint),
    lineSection('Lines that no test ran', 'uncovered', verdict, paint),
    lineSection('Lines with a branch that no test took', 'partial-branch', verdict, paint),
    lineSection('Coverage-ignore comments without a reason', 'ignored', verdict, paint),
    floorSection(verdict, paint),
    reportSection(verdict, context, paint),
    summarySection(verdict, paint),
  ];
  return [`${sections.flatMap((lines) => (lines.length === 0 ? [] : lines.join('\n'))).join('\n\n')}\n`];
};

function findingSections({ findings, failing }: Verdict, { files }: OutputContext, paint: Paint): string[][] {
  const fails = new Set(failing);
  const open = findings.filter(
    (finding) => finding.state === 'open' && !isCoverageFinding(finding) && finding.kind !== 'ignored',
  );
  const kept = new Set(worstFirst(open, fails).slice(0, most.findings));
  const sections = open
    .filter((finding) => kept.has(finding))
    .map((finding) => {
      const { file, span, kind, id, message, mutant } = finding;
      const source = file === null ? null : files.text(file);
      const place = span === null ? placeOf(finding) : `${placeOf(finding)}:${span.start.column}`;
      const color = fails.has(finding) ? 'red' : 'yellow';
      return [
        [...(place === '' ? [] : [paint('bold', place)]), paint(color, kind), paint('dim', id)].join('  '),
        plain(`  ${message}`),
        ...(source === null || span === null ? [] : codeFrame(source, span, (carets) => paint(color, carets))),
        ...(kind === 'survivor' && mutant !== undefined ? [paint('dim', `  ${explainMutant(mutant).hint}`)] : []),
      ];
    });
  const leftOut = open.length - kept.size;
  const note = `${count(leftOut, 'more finding')} left out. --format json lists them all; --changed REF keeps the new ones.`;
  return leftOut === 0 ? sections : [...sections, [note]];
}

function codeFrame(source: SourceText, { start, end }: Span, paint: (carets: string) => string): string[] {
  const line = source.lineText(start.line);
  const from = start.column > 100 ? start.column - 40 : 0;
  const shown = line.slice(from, from + 160).replaceAll('\t', ' ');
  const first = start.column - 1 - from;
  const last = Math.min(end.line === start.line ? end.column - 1 - from : Infinity, shown.length);
  const number = String(start.line).padStart(5);
  const carets = '^'.repeat(Math.max(last - first, 1)) + (end.line > start.line ? ` to line ${end.line}` : '');
  return [plain(`${number} | ${shown}`), `${' '.repeat(number.length)} | ${' '.repeat(first)}${paint(carets)}`];
}

function lineSection(heading: string, kind: Finding['kind'], { findings }: Verdict, paint: Paint): string[] {
  const own = findings.filter((finding) => finding.kind === kind && finding.state === 'open');
  const byFile = [...groupBy(own, ({ file }) => file)];
  const rows = byFile.slice(0, most.files).map(([file, runs]) => {
    const ranges = runs.slice(0, most.ranges).map(({ span, outdated }) => {
      const lines =
        span?.start.line === span?.end.line ? `${span?.start.line}` : `${span?.start.line}-${span?.end.line}`;
      return outdated ? `${lines} (outdated)` : lines;
    });
    return plain(`  ${file}: ${[...ranges, ...andMore(runs.length - most.ranges, '')].join(', ')}`);
  });
  return titled(heading, [...rows, ...andMore(byFile.length - most.files)], paint);
}

function floorSection({ floors }: Verdict, paint: Paint): string[] {
  const rows = floors
    .toSorted((a, b) => Number(a.holds) - Number(b.holds))
    .slice(0, most.floors)
    .map(({ label, measure, figure, percent, holds, advisory }) => {
      const state = holds ? paint('green', 'holds ') : paint(advisory ? 'yellow' : 'red', 'breach');
      const today = figure === null ? 'nothing measured' : formatFigure(figure, percent);
      return `  ${state}  ${plain(label)}: ${measure} ${today}, ${advisory ? 'advisory ' : ''}floor ${percent}%`;
    });
  return titled('Floors', [...rows, ...andMore(floors.length - most.floors)], paint);
}

function reportSection({ reports }: Verdict, { now }: OutputContext, paint: Paint): string[] {
  const rows = reports
    .toSorted((a, b) => Number(a.message === null) - Number(b.message === null))
    .slice(0, most.reports)
    .flatMap(({ path, format, status, message, writtenAt }) => {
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
  return titled('Reports', [...rows, ...andMore(reports.length - most.reports)], paint);
}

const markHint = 'Kill a mutant with a better test, or excuse it: unproven mark ID --reason TEXT';
const allowHint =
  'Make a skipped test run, or excuse it: unproven allow ID --reason TEXT --owner NAME --runs-for-real TEXT';

function summarySection(verdict: Verdict, paint: Paint): string[] {
  const rows = summaryOf(verdict);
  const width = Math.max(...rows.map(([label]) => label.length));
  const { failing, outcome, blockers } = verdict;
  return [
    ...rows.map(([label, sentence]) => `${paint('bold', label.padEnd(width))}  ${plain(sentence)}`),
    '',
    paint(outcome === 'holds' ? 'green' : 'red', verdictSentence(verdict)),
    ...blockers.map((blocker) => plain(`  ${blocker}`)),
    ...(outcome === 'fails' && failing.some(isMutantFinding) ? [paint('dim', markHint)] : []),
    ...(outcome === 'fails' && failing.some(({ kind }) => kind === 'skip') ? [paint('dim', allowHint)] : []),
  ];
}

function titled(heading: string, rows: readonly string[], paint: Paint): string[] {
  return rows.length === 0 ? [] : [paint('bold', heading), ...rows];
}

function andMore(amount: number, indent = '  '): string[] {
  return amount > 0 ? [`${indent}and ${amount} more`] : [];
}
