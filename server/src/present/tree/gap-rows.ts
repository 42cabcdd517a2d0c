import { jobsSentence } from '../../analysis/skips/jobs';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import { lineCountOf, placeOf } from '../../model/findings';
import { urgentKinds } from '../../model/kinds';
import type { Entry, Gap } from '../gaps/gaps';
import { messageOfEntry, tallyOf, whyOf } from '../gaps/words';
import { labelOf } from './labels';
import { type Key, keyOf, page, type Row } from './rows';

/** A file's functions, the best first. What lies in none, or is a test's only entry, needs no row above it. */
export function fileRows(key: Key, gaps: readonly Gap[], text: SourceText | null): Row[] {
  const items = gaps.flatMap((gap): readonly (Gap | Entry)[] => (hasOwnRow(gap) ? [gap] : gap.entries));
  return page(key, items, (item) => ('entries' in item ? gapRow(item, gaps) : entryRow(item, text)));
}

function hasOwnRow({ within, entries, concern }: Gap): boolean {
  return within !== null && (concern !== 'skip' || entries.length > 1);
}

/** `gaps` are those of its file. */
export function gapRow(gap: Gap, gaps: readonly Gap[]): Row {
  const { file, within, entries, known, outdated } = gap;
  const label = excerpt(within?.name ?? '', 80);
  const tally = tallyOf(entries.map(({ findings }) => findings));
  return {
    key: keyOf('function', gapName(gap, gaps)),
    type: 'function',
    label,
    description: [tally, ...(known ? ['baselined'] : []), ...(outdated ? ['outdated'] : [])].join(', '),
    tooltip: `${label}: ${tally}. ${whyOf(gap)}`,
    health: outdated ? 'unknown' : 'warning',
    hasChildren: true,
    opens: file === null || within === null ? undefined : { file, at: within.first },
    kinds: [...new Set(entries.map(({ findings: [lead] }) => lead.kind))],
  };
}

/** It outlasts edits above the function, so that the row stays open. Overloads are told apart by their order. */
export function gapName({ file, within }: Gap, gaps: readonly Gap[]): string {
  const earlier = gaps.filter(
    (other) => other.within?.name === within?.name && (other.within?.range.start ?? 0) < (within?.range.start ?? 0),
  );
  return JSON.stringify([file, within?.name, earlier.length]);
}

export function fileOfKey({ level, name }: Key): string {
  return level === 'function' ? (JSON.parse(name) as [string])[0] : name;
}

export function entryRow(entry: Pick<Entry, 'findings' | 'unreached'>, text: SourceText | null): Row {
  const [finding] = entry.findings;
  const { file, span, outdated, kind, report, baselined = false } = finding;
  const home = file ?? report;
  const isRun = lineCountOf(finding) > 1 && kind === 'uncovered';
  const lines = span === null ? [] : [isRun ? `lines ${span.start.line}-${span.end.line}` : `line ${span.start.line}`];
  const message = messageOfEntry(entry);
  const jobs = finding.skip === undefined ? '' : jobsSentence(finding.skip);
  return {
    key: keyOf('leaf', finding.id),
    type: 'finding',
    label: labelOf(entry.findings, text),
    description: [
      ...lines,
      ...(jobs === ''
        ? []
        : [
            jobs
              .trim()
              .replace(/^./, (first) => first.toLowerCase())
              .slice(0, -1),
          ]),
      ...(entry.unreached ? ['not reached'] : []),
      ...(baselined ? ['baselined'] : []),
      ...(outdated ? ['outdated'] : []),
    ].join(', '),
    tooltip: file === null ? message : `${message} At ${placeOf(finding)}.`,
    health: urgentKinds.includes(kind) ? 'bad' : outdated ? 'unknown' : 'warning',
    hasChildren: false,
    opens: home === null ? undefined : { file: home, at: span },
    finding,
  };
}
