import { jobsSentence } from '../../analysis/skips/jobs';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { findingKinds, isCodeKind, kinds, urgentKinds } from '../../model/kinds';
import { type GapEntry, findingsOf, type Gap } from '../gaps/gaps';
import { messageOfEntry, tallyOf, whyOf } from '../gaps/words';
import { codeOf, labelOf, labelRoom } from './labels';
import { type Key, keyOf, page, type Row } from './rows';

/** A file's gaps in rank order. A function gets a parent row only if it has several entries and the file has other gaps. */
export function fileRows(key: Key, gaps: readonly Gap[], text: SourceText | null): Row[] {
  const hasOwnRow = ({ within, entries }: Gap): boolean => within !== null && entries.length > 1 && gaps.length > 1;
  const items = gaps.flatMap((gap): readonly (Gap | GapEntry)[] => (hasOwnRow(gap) ? [gap] : gap.entries));
  return page(key, items, (item) => ('entries' in item ? gapRow(item, gaps) : entryRow(item, text)));
}

const heaviestFirst = findingKinds.toSorted((a, b) => kinds[b].weight - kinds[a].weight);

/** Counts of findings: `first` is of the most serious kind, which is all that fits beside a name, and `all` of every kind. */
export function headline(findings: readonly Finding[]): { first: string; all: string } {
  const fresh = findings.filter(({ baselined }) => baselined !== true);
  const known = findings.length - fresh.length;
  const parts = [
    ...tallyOf(fresh, heaviestFirst),
    ...(known === 0 ? [] : [`${known} ${findings.some(({ old }) => old === true) ? 'old' : 'baselined'}`]),
  ];
  return { first: (parts[0] ?? '').replace(/(?<=unreached|uncovered) .*/, ''), all: parts.join(', ') };
}

/** `gaps` are those of its file. */
export function gapRow(gap: Gap, gaps: readonly Gap[]): Row {
  const { file, within, entries, outdated } = gap;
  const name = excerpt(within?.name ?? '', 200);
  const { first, all } = headline(findingsOf(gap));
  return {
    key: keyOf('function', gapName(gap, gaps)),
    type: 'function',
    // The methods of one class differ only in what follows its name.
    label: excerpt(name.length > labelRoom - 4 ? name.replace(/.*(?:\.|::| > )(?=.)/, '') : name, labelRoom - 2),
    description: [first, ...(outdated ? ['outdated'] : [])].join(', '),
    tooltip: `${name}: ${all}. ${whyOf(gap)}`,
    health: outdated ? 'unknown' : 'warning',
    hasChildren: true,
    opens: file === null || within === null ? undefined : { file, at: within.first },
    kinds: [...new Set(entries.map(({ findings: [lead] }) => lead.kind))],
  };
}

/** A gap's key. It has no line number, so the row stays expanded after an edit above it. Overloads differ by their order. */
export function gapName({ file, within }: Gap, gaps: readonly Gap[]): string {
  const earlier = gaps.filter(
    (other) => other.within?.name === within?.name && (other.within?.range.start ?? 0) < (within?.range.start ?? 0),
  );
  return JSON.stringify([file, within?.name, earlier.length]);
}

export function fileOfKey({ level, name }: Key): string {
  return level === 'function' ? (JSON.parse(name) as [string])[0] : name;
}

/** `entry.within` is named in the row. Pass null when the parent row already names the function. */
export function entryRow(entry: Pick<GapEntry, 'findings' | 'unreached' | 'within'>, text: SourceText | null): Row {
  const [finding] = entry.findings;
  const { file, span, outdated, kind, report, baselined = false, skip } = finding;
  const home = file ?? report;
  const message = messageOfEntry(entry);
  const jobs = skip === undefined ? '' : jobsSentence(skip).trim().slice(0, -1);
  const notes = [
    span === null || !isCodeKind(kind) ? '' : `line ${span.start.line}`,
    finding.old === true ? 'old' : baselined ? 'baselined' : '',
    outdated ? 'outdated' : '',
    entry.unreached ? 'not reached' : '',
    jobs.replace(/^./, (first) => first.toLowerCase()),
    skip === undefined ? (entry.within?.name ?? '') : '',
    codeOf(finding, text),
  ];
  return {
    key: keyOf('leaf', finding.id),
    type: 'finding',
    label: labelOf(entry.findings),
    description: notes.filter((note) => note !== '').join(' · '),
    tooltip: file === null ? message : `${message} At ${placeOf(finding)}.`,
    health: urgentKinds.includes(kind) ? 'bad' : outdated ? 'unknown' : 'warning',
    hasChildren: false,
    opens: home === null ? undefined : { file: home, at: span },
    finding,
    others: entry.findings.slice(1).filter((other) => other.kind === kind),
  };
}
