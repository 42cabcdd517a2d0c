import type { Verdict } from '../../analysis/gate/verdict';
import { count } from '../../base/words';
import type { ViewName } from '../../model/display';
import type { Finding } from '../../model/finding';
import type { FindingKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import type { StepsFor } from '../doctor';
import { findingsOf, type Gap } from '../gaps/gaps';
import { verdictSentence } from '../summary';
import { findingRows, kindRows, shownFindings } from './findings';
import { entryRow, fileOfKey, fileRows, gapName, gapRow, headline } from './gap-rows';
import { packageRows, reportRows } from './reports';
import { reviewRows } from './reviews';
import { type Key, keyOf, page, parentRow, type Row } from './rows';

export interface ViewedFolder {
  readonly name: string;
  readonly verdict: Verdict;
  readonly stepsFor: StepsFor;
  readonly files: ProjectFiles;
  /** Some of the verdict's findings as gaps, the best first. */
  gapsOf(findings: readonly Finding[]): Promise<Gap[]>;
}

/** One level of a view. `wanted` filters the findings. */
export async function rowsUnder(key: Key, folder: ViewedFolder, wanted: readonly FindingKind[] | null): Promise<Row[]> {
  const { verdict } = folder;
  switch (key.level) {
    case 'findings':
      return findingRows(key, verdict, wanted);
    case 'kind':
      return kindRows(key, verdict);
    case 'file':
      return fileRows(key, await gapsUnder(key, folder, wanted), folder.files.text(key.name));
    case 'function': {
      const entries = (await gapsUnder(key, folder, wanted)).flatMap((gap) => gap.entries);
      return page(key, entries, (entry) => entryRow({ ...entry, within: null }, folder.files.text(fileOfKey(key))));
    }
    case 'reviews':
      return reviewRows(key, verdict.evidence.exceptions);
    case 'reports':
      return reportRows(key, verdict, folder.stepsFor);
    case 'packages':
      return packageRows(key, verdict);
    default:
      return [];
  }
}

/** The open findings that a file's, a function's or a package's row stands for. In a file, the best come first. */
export async function findingsUnder(
  key: Key,
  folder: ViewedFolder,
  wanted: readonly FindingKind[],
): Promise<Finding[]> {
  if (key.level === 'file' || key.level === 'function')
    return (await gapsUnder(key, folder, wanted)).flatMap(findingsOf);
  const { byFile } = shownFindings(folder.verdict, wanted);
  const own = key.level === 'package' ? folder.verdict.packages.find((one) => one.folder === key.name) : undefined;
  return own?.files.flatMap(({ file }) => byFile.get(file) ?? []) ?? [];
}

async function gapsUnder(key: Key, folder: ViewedFolder, wanted: readonly FindingKind[] | null): Promise<Gap[]> {
  const gaps = await folder.gapsOf(shownFindings(folder.verdict, wanted).byFile.get(fileOfKey(key)) ?? []);
  return key.level === 'function' ? gaps.filter((gap) => gapName(gap, gaps) === key.name) : gaps;
}

/** For CodeLens: a row for each function or test that has a gap, with its top finding. A lens has room for every count. */
export async function functionRows(file: string, folder: ViewedFolder): Promise<{ row: Row; best: Finding }[]> {
  const gaps = await gapsUnder(keyOf('file', file), folder, null);
  return gaps
    .filter(({ within }) => within !== null)
    .map((gap) => ({
      row: { ...gapRow(gap, gaps), description: headline(findingsOf(gap)).all + (gap.outdated ? ', outdated' : '') },
      best: gap.entries[0].findings[0],
    }));
}

/** The row of one workspace folder among several. */
export function folderRow(view: ViewName, { name, verdict }: Pick<ViewedFolder, 'name' | 'verdict'>): Row {
  const { outcome, failing, evidence } = verdict;
  const standing = !evidence.usable
    ? 'no reports'
    : { holds: 'holds', fails: `fails: ${count(failing.length, 'finding')}`, 'cannot-judge': 'cannot judge' }[outcome];
  const description = {
    findings: standing,
    reviews: count(evidence.exceptions.length, 'review'),
    reports: count(verdict.reports.length, 'report'),
  }[view];
  const health = !evidence.usable ? 'unknown' : outcome === 'holds' ? 'good' : 'bad';
  return {
    ...parentRow(keyOf(view), 'section', name, health),
    description,
    tooltip: `${name}: ${view === 'findings' && evidence.usable ? verdictSentence(verdict) : description}`,
  };
}
