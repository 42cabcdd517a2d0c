import { byText, groupBy } from '../../base/collections';
import type { FileEdit } from '../../base/edit';
import { folderOf, relativeTo } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { tomlString } from '../../languages/toml';
import { type BaselineEntry, type BaselineTable, type BaselineText, baselineVersion, testedKey } from './baseline-text';
import { LineEdits } from './line-edits';

export interface NewBaselineEntry {
  readonly file: string;
  /** The function or test that it is listed under. */
  readonly holder: string;
  readonly spelling: string;
  readonly label: string;
}

export interface BaselineChange {
  readonly add: readonly NewBaselineEntry[];
  readonly remove: ReadonlySet<BaselineEntry>;
  /** Entries that stay where they are, with the keys that name their code today. */
  readonly respell: ReadonlyMap<BaselineEntry, string>;
  /** Files and packages to record as mutation-tested, or as not. */
  readonly tested: ReadonlyMap<string, boolean>;
  /** Files that no longer exist. Their headings go with their last entry. */
  readonly gone: ReadonlySet<string>;
}

const opening = [
  '# Findings that were known when the gate was set up. They are tolerated, not reviewed, and any other fails the gate.',
  '# `unproven check --fix` removes those that are gone. Empty headings stay, so that branches merge.',
  `version = ${baselineVersion}`,
];

/**
 * Adds and deletes whole lines and touches no others, so comments survive. An emptied heading stays, because git
 * reports a conflict when two branches delete lines with no unchanged line between them.
 */
export function editBaseline(
  path: string,
  base: SourceText | null,
  read: BaselineText | null,
  change: BaselineChange,
): FileEdit[] {
  const text = base ?? new SourceText('');
  const lines = new LineEdits(text);
  const tables = read?.tables ?? [];
  if (base === null) lines.insert(Infinity, opening);
  if (read !== null && read.version.is < baselineVersion)
    lines.rewrite(read.version.line, String(read.version.is), String(baselineVersion));
  for (const entry of read?.entries ?? []) {
    const spelling = change.respell.get(entry);
    if (spelling !== undefined) lines.rewrite(entry.line, entry.spelling, spelling);
  }
  deleteEntries(tables, change, lines);
  addEntries(tables, change, lines, folderOf(path));
  const tidied = new Set(change.add.map(({ file }) => file));
  const filled = new Set(change.add.map(nameOf));
  for (const [file, own] of groupBy(tables, (table) => table.file)) {
    const isOver = change.gone.has(file) && own.every(({ entries }) => entries.every((one) => change.remove.has(one)));
    // A branch that only kills survivors adds nothing, so it never removes a heading of a file that exists.
    const isSpare = (table: BaselineTable): boolean =>
      tidied.has(file) && table.holder !== null && table.entries.length === 0 && !filled.has(nameOf(table));
    for (const { line, hasComment, testedLines } of own.filter((table) => isOver || isSpare(table))) {
      if (!hasComment) lines.deleteHeading(line);
      lines.delete(...testedLines);
    }
  }
  const edits = lines.edits();
  return edits.length === 0 ? [] : [{ file: path, base, edits }];
}

/** A comment above a run of entries is deleted only when all of them are. */
function deleteEntries(tables: readonly BaselineTable[], { remove }: BaselineChange, lines: LineEdits): void {
  for (const { entries } of tables) {
    const runs: BaselineEntry[][] = [];
    for (const [at, entry] of entries.entries()) {
      if (entries[at - 1]?.line !== entry.line - 1) runs.push([]);
      runs.at(-1)?.push(entry);
    }
    for (const run of runs) {
      const gone = run.filter((entry) => remove.has(entry));
      for (const { line } of gone) {
        if (gone.length === run.length) lines.deleteWithComment(line);
        else lines.delete(line);
      }
    }
  }
}

function addEntries(
  tables: readonly BaselineTable[],
  { add, tested }: BaselineChange,
  lines: LineEdits,
  folder: string,
): void {
  const known = new Map(tables.map((table) => [nameOf(table), table]));
  const wanted = new Map<string, Pick<BaselineTable, 'file' | 'holder'>>();
  for (const table of [...[...tested.keys()].map((file) => ({ file, holder: null })), ...add])
    wanted.set(nameOf(table), table);
  const entries = groupBy(add, nameOf);
  const later = tables.values();
  let next = later.next().value;
  const fresh: [before: number, lines: string[]][] = [];
  for (const [name, { file, holder }] of [...wanted].sort(([a], [b]) => byText(a, b))) {
    const own = (entries.get(name) ?? []).toSorted((a, b) => byText(a.spelling, b.spelling));
    const table = known.get(name);
    if (table === undefined) {
      while (next !== undefined && nameOf(next) < name) next = later.next().value;
      const heading = `[${tomlString(file && relativeTo(folder, file))}${holder === null ? '' : `.in.${tomlString(holder)}`}]`;
      const body = holder === null ? [`${testedKey} = ${tested.get(file)}`] : own.map(lineOf);
      fresh.push([next === undefined ? Infinity : lines.gapAbove(next.line), ['', heading, ...body]]);
    } else if (holder === null) {
      lines.delete(...table.testedLines);
      lines.insert(table.testedLines[0] ?? table.line + 1, [`${testedKey} = ${tested.get(file)}`]);
    } else {
      for (const entry of own) {
        const after = table.entries.findLast(({ spelling }) => spelling <= entry.spelling) ?? table;
        lines.insert(after.line + 1, [lineOf(entry)]);
      }
    }
  }
  for (const [before, table] of fresh) lines.insert(before, table);
}

/** Sorts by file, with a file's own table first. */
function nameOf({ file, holder }: Pick<BaselineTable, 'file' | 'holder'>): string {
  return holder === null ? `${file}\0` : `${file}\0\0${holder}`;
}

function lineOf({ spelling, label }: NewBaselineEntry): string {
  return `${spelling} = ${tomlString(label)}`;
}
