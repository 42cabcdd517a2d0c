import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy, sum } from '../../base/collections';
import type { SourceText, Span } from '../../base/source-text';
import { count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { bySourceOrder, lineCountOf, placeOf } from '../../model/findings';
import { isCodeKind } from '../../model/kinds';
import { firstLineOf, lastLineOf } from '../../model/line-finding';
import type { ProjectFiles } from '../../model/project-files';
import type { GapEntry } from '../gaps/gaps';
import { explainCommand, rankedEntries } from '../gaps/verdict-entries';
import { adviceOf, messageOfEntry } from '../gaps/words';
import { andMore, type Paint, titled } from './paint';
import { plain } from './plain-text';

/** Limits that keep the terminal output short. The JSON output has every finding. */
const most = { failures: 10, ids: 4, warnings: 8, files: 8, ignoringFiles: 2, ranges: 12 };

/** A paragraph for each failure. If there are too many, the highest-ranked are kept. They are printed in source order. */
export function failureSections(verdict: Verdict, files: ProjectFiles, paint: Paint): string[][] {
  const entries = rankedEntries(verdict, files, verdict.failing);
  const sections = entries
    .slice(0, most.failures)
    .sort((a, b) => bySourceOrder(a.findings[0], b.findings[0]))
    .map((entry) => paragraph(entry, files, paint));
  const leftOut = sum(entries.slice(most.failures), ({ findings }) => findings.length);
  const note = `${count(leftOut, 'more finding')} left out. \`${explainCommand(verdict)}\` goes through them; --format json lists them all.`;
  return leftOut === 0 ? sections : [...sections, [note]];
}

function paragraph(entry: GapEntry, files: ProjectFiles, paint: Paint): string[] {
  const [lead] = entry.findings;
  const { file, span, kind } = lead;
  const source = file === null ? null : files.text(file);
  const place = span === null ? placeOf(lead) : `${placeOf(lead)}:${span.start.column}`;
  const ids = [
    ...entry.findings.slice(0, most.ids).map(({ id }) => id),
    ...andMore(entry.findings.length - most.ids, ''),
  ];
  return [
    [...(place === '' ? [] : [paint('bold', place)]), paint('red', kind), paint('dim', ids.join(' '))].join('  '),
    plain(`  ${messageOfEntry(entry)}`),
    ...(source === null || span === null ? [] : codeFrame(source, span, (carets) => paint('red', carets))),
    ...(kind === 'survivor' ? [paint('dim', `  ${adviceOf(lead, entry.unreached)}`)] : []),
  ];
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

/** A line each for what passes but should be seen: warnings about the project, and what a change has brought. */
export function warningSection(verdict: Verdict, files: ProjectFiles, paint: Paint): string[] {
  const failing = new Set(verdict.failing);
  const noted = verdict.besidesLines.filter(
    (finding) =>
      finding.state === 'open' &&
      !failing.has(finding) &&
      finding.baselined !== true &&
      (isCodeKind(finding.kind) ? verdict.changed !== null && finding.kind !== 'ignored' : finding.kind !== 'floor'),
  );
  const entries = rankedEntries(verdict, files, noted);
  const rows = entries.slice(0, most.warnings).map((entry) => {
    const [lead] = entry.findings;
    const head = [paint('bold', placeOf(lead)), paint('yellow', lead.kind), paint('dim', lead.id)];
    return `  ${head.join('  ')}  ${plain(messageOfEntry(entry))}`;
  });
  const rest = entries.slice(most.warnings);
  const flags = [...new Set(rest.map(({ findings: [lead] }) => ` --kind ${lead.kind}`))].join('');
  const more = rest.length === 0 ? [] : [plain(`  and ${rest.length} more: ${explainCommand(verdict)}${flags}`)];
  return titled('Warnings', [...rows, ...more], paint);
}

/** Uncovered lines are listed only where someone has to act on them: in a change, and under a floor that fails. */
export function uncoveredSection({ byFile, changed, floors }: Verdict, paint: Paint): string[] {
  const breached = new Set<string | null>(
    floors.flatMap(({ measure, holds, advisory, files }) =>
      measure === 'coverage' && !holds && !advisory ? files : [],
    ),
  );
  const runs = byFile.flatMap((own) =>
    changed !== null || breached.has(own[0]?.file ?? null) ? own.filter(({ kind }) => kind === 'uncovered') : [],
  );
  return lineSection('Lines that no test ran', runs, most.files, paint);
}

/** Coverage-ignore comments inflate the coverage, so the files with the most are named. */
export function ignoredSection({ besidesLines }: Verdict, paint: Paint): string[] {
  const open = besidesLines.filter(({ kind, state }) => kind === 'ignored' && state === 'open');
  return lineSection('Coverage-ignore comments without a reason', open, most.ignoringFiles, paint);
}

function lineSection(heading: string, runs: readonly Finding[], mostFiles: number, paint: Paint): string[] {
  const groups = [...groupBy(runs, ({ file }) => file)]
    .map(([file, own]) => ({ file, own, lines: sum(own, lineCountOf) }))
    .sort((a, b) => b.lines - a.lines);
  const rows = groups.slice(0, mostFiles).map(({ file, own }) => {
    const ranges = [...own.slice(0, most.ranges).map(rangeOf), ...andMore(own.length - most.ranges, '')];
    return plain(`  ${file}: ${ranges.join(', ')}`);
  });
  return titled(heading, [...rows, ...andMore(groups.length - mostFiles)], paint);
}

function rangeOf(run: Finding): string {
  const [first, last] = [firstLineOf(run), lastLineOf(run)];
  return `${first}${first === last ? '' : `-${last}`}${run.outdated ? ' (outdated)' : ''}`;
}
