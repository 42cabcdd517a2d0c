import type { FileResult } from '../../analysis/file-analysis';
import { whyNoScore } from '../../analysis/gate/mutation-reach';
import { groupBy } from '../../base/collections';
import { familyOf, isMeasurable } from '../../languages/code';
import { resultsFolder } from '../../model/results';
import type { BaselineEntry } from '../../reviews/baseline/baseline-text';
import type { SkipKey } from '../../reviews/baseline/entry-keys';
import { hasLeftItsPlace, MovedCodeSearch, ownTitleOf } from '../../reviews/baseline/moved-entries';
import { MutantPlaces, readings, siteOf } from '../../reviews/baseline/mutant-places';
import { hashOfConstruct, namesSkip, skipKeyOf } from '../../reviews/baseline/skip-keys';
import type { Judged } from '../judged';

/**
 * Which of the unmatched entries are shown to be gone. A finding's absence from a report proves
 * nothing, since the run may have been a shard or limited to some lines.
 */
export async function goneEntries(unmatched: readonly BaselineEntry[], judged: Judged): Promise<BaselineEntry[]> {
  const { analysis, project, verdict } = judged;
  const gone: BaselineEntry[] = [];
  const withoutCode: BaselineEntry[] = [];
  const hasMutationRun = verdict.reports.some(({ kind, status }) => kind === 'mutation' && status === 'ok');
  for (const [file, entries] of groupBy(unmatched, (entry) => entry.file)) {
    const result = file === '' ? null : await analysis.file(file);
    const decided = result === null ? new Set() : await decidedAmong(entries, result, judged);
    const isCurrent = result === null ? hasMutationRun : isMutatedAsItIs(result);
    for (const entry of entries) {
      const { key } = entry;
      if (key.about === 'skip') {
        if (await isSkipGone(entry, key, result, judged)) gone.push(entry);
      } else if (decided.has(entry)) gone.push(entry);
      else if (isCurrent && (await hasLeftItsPlace(entry, project))) withoutCode.push(entry);
    }
  }
  const moved = await movedToUntestedFiles(withoutCode, judged);
  return [...gone, ...withoutCode.filter((entry) => !moved.has(entry))];
}

/** The entries whose mutants are now detected or reviewed. */
async function decidedAmong(
  entries: readonly BaselineEntry[],
  result: FileResult,
  { project }: Judged,
): Promise<Set<BaselineEntry>> {
  const reviewed = new Set(result.findings.filter(({ state }) => state === 'reviewed').map(({ mutant }) => mutant));
  const mutants = result.allMutants.filter(
    // A timeout may only mean that the machine was busy.
    (one) => !one.outdated && ((one.status === 'killed' && one.verdict?.isDue !== true) || reviewed.has(one)),
  );
  const ids = new Set(mutants.flatMap(({ id, range }) => (range === null ? id : [])));
  const decided = new Set(entries.filter(({ key }) => key.about === 'id' && ids.has(key.id)));
  for (const reading of mutants.length === 0 ? [] : readings) {
    const open = entries.filter((entry) => !decided.has(entry) && siteOf(entry.key, reading));
    const places = open.length === 0 ? null : await MutantPlaces.by(reading, result, project.syntax);
    if (places === null) continue;
    const spots = mutants.flatMap((mutant) => (mutant.range ? places.spotOf(mutant, mutant.range) : []));
    const known = new Set(spots.map(({ code, change, line }) => `${code}${change} ${line}`));
    for (const entry of open) {
      const site = siteOf(entry.key, reading);
      if (site && known.has(`${site.code}${site.change} ${places.lineOf(site)}`)) decided.add(entry);
    }
  }
  return decided;
}
function isMutatedAsItIs(result: FileResult): boolean {
  const { reports, outdatedReports } = result;
  const own = reports.filter(({ kind }) => kind === 'mutation');
  const paths = [resultsFolder, ...own.map(({ path }) => path)];
  return own.length > 0 && !paths.some((path) => outdatedReports.includes(path)) && whyNoScore([result]) === undefined;
}

/** Code that moved to a file which this run left out must be assumed to still have its survivors. */
async function movedToUntestedFiles(
  entries: readonly BaselineEntry[],
  { analysis, files, project }: Judged,
): Promise<Set<BaselineEntry>> {
  const moved = new Set<BaselineEntry>();
  const families = new Set(entries.map(({ file }) => familyOf(file)));
  const searches = readings.map((reading) => new MovedCodeSearch(entries, reading, (from) => !files.has(from)));
  const holders = new Set(entries.map(({ table }) => table.holder?.replace(/.*[.:]/, '')));
  for (const file of entries.length === 0 ? [] : files.all()) {
    const result = families.has(familyOf(file)) && isMeasurable(file) ? await analysis.file(file) : null;
    if (result === null || isMutatedAsItIs(result)) continue;
    // Only a file that names one of their functions is worth parsing.
    const namesOne = result.text.text.match(/[\w$]+/g)?.some((word) => holders.has(word));
    for (const [at, reading] of readings.slice(0, namesOne ? undefined : 1).entries()) {
      const places = await MutantPlaces.by(reading, result, project.syntax);
      for (const entry of (places && searches[at]?.foundIn(places)) ?? []) moved.add(entry);
    }
    await project.pause();
  }
  return moved;
}

/** A conditional skip whose test passed here may still skip elsewhere, so only the source can show that it is gone. */
async function isSkipGone(
  entry: BaselineEntry,
  key: SkipKey,
  result: FileResult | null,
  { analysis, files, project, verdict }: Judged,
): Promise<boolean> {
  const { file, table } = entry;
  const { testReports, byTestFile } = analysis.placement.skips;
  const findings = file === '' ? verdict.evidence.elsewhere : (result?.findings ?? []);
  const isReviewed = findings.some(
    ({ review, skip, file: own }) =>
      review?.source === 'allow-list' && skip !== undefined && namesSkip(key, skipKeyOf(own, skip), true),
  );
  if (isReviewed) return true;
  if (file === '')
    return testReports.some(({ tests }) =>
      tests.some(({ name, outcome }) => outcome === 'passed' && name === table.holder),
    );
  if (result === null) return !files.has(file) && (key.constructs.length > 0 || verdict.evidence.tests !== null);

  const { constructs } = await project.syntax.outline(file, result.text);
  const left = constructs.filter((construct) => key.constructs.includes(hashOfConstruct(construct)));
  if (left.length < key.constructs.length) return true;
  const ran = (byTestFile.get(file) ?? [])
    .filter(({ report }) => !result.outdatedReports.includes(report.path))
    .flatMap(({ reached }) => reached.get(file) ?? []);
  if (ran.length === 0 || left.some(({ conditional }) => conditional)) return false;
  const title = ownTitleOf(table.holder);
  const namesakes = ran.filter(({ name }) => name.includes(title));
  return namesakes.length > 0
    ? left.length === 0 &&
        namesakes.every(({ outcome }) => outcome === 'passed') &&
        namesakes.some(({ name }) => name.endsWith(title))
    : hasLeftItsPlace(entry, project);
}
