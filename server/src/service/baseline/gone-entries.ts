import { extname } from 'node:path';
import type { FileResult } from '../../analysis/file-analysis';
import { whyNoScore } from '../../analysis/gate/mutation-reach';
import { groupBy } from '../../base/collections';
import { isMeasurable } from '../../languages/code';
import { resultsFolder } from '../../model/results';
import type { BaselineEntry } from '../../reviews/baseline/baseline-text';
import { contentOf, type SkipKey } from '../../reviews/baseline/entry-keys';
import { hasLeftItsPlace, ownTitleOf } from '../../reviews/baseline/moved-entries';
import { MutantPlaces } from '../../reviews/baseline/mutant-places';
import { hashOfConstruct, namesSkip, skipKeyOf } from '../../reviews/baseline/skip-keys';
import type { Judged } from '../judged';

/**
 * Those of these entries, which name no open finding, that are shown to be gone. That a report lacks a finding shows
 * nothing, since the run may have been a shard or limited to some lines.
 */
export async function goneEntries(unmatched: readonly BaselineEntry[], judged: Judged): Promise<BaselineEntry[]> {
  const { analysis, files, verdict } = judged;
  const gone: BaselineEntry[] = [];
  const withoutCode: BaselineEntry[] = [];
  const hasMutationRun = verdict.reports.some(({ kind, status }) => kind === 'mutation' && status === 'ok');
  for (const [file, entries] of groupBy(unmatched, (entry) => entry.file)) {
    const result = file === '' ? null : await analysis.file(file);
    const isDecided = result === null ? () => false : decidedMutantsOf(result);
    const isCurrent = result === null ? hasMutationRun : isMutatedAsItIs(result);
    for (const entry of entries) {
      const { key } = entry;
      if (key.about === 'skip') {
        if (await isSkipGone(entry, key, result, judged)) gone.push(entry);
      } else if (isDecided(entry)) gone.push(entry);
      else if (isCurrent && hasLeftItsPlace(entry, files)) withoutCode.push(entry);
    }
  }
  const moved = await movedToUntestedFiles(withoutCode, judged);
  return [...gone, ...withoutCode.filter((entry) => !moved.has(entry))];
}

/** Whether the mutant that an entry names is now detected or reviewed. */
function decidedMutantsOf({ file, text, allMutants, findings }: FileResult): (entry: BaselineEntry) => boolean {
  const places = new MutantPlaces(file, text, allMutants);
  const reviewed = new Set(findings.filter(({ state }) => state === 'reviewed').map(({ mutant }) => mutant));
  const decided = allMutants
    // A timeout may only mean that the machine was busy.
    .filter((one) => !one.outdated && ((one.status === 'killed' && one.verdict?.isDue !== true) || reviewed.has(one)))
    .map((mutant) => {
      const spot = mutant.range === null ? null : places.spotOf(mutant, mutant.range);
      return { content: spot === null ? mutant.id : spot.code + spot.change, line: spot?.line };
    });
  const byContent = groupBy(decided, ({ content }) => content);
  return ({ key }) =>
    (byContent.get(contentOf(key)) ?? []).some(({ line }) => key.about !== 'mutant' || places.lineOf(key) === line);
}

function isMutatedAsItIs(result: FileResult): boolean {
  const { reports, outdatedReports } = result;
  const own = reports.filter(({ kind }) => kind === 'mutation');
  const paths = [resultsFolder, ...own.map(({ path }) => path)];
  return own.length > 0 && !paths.some((path) => outdatedReports.includes(path)) && whyNoScore([result]) === undefined;
}

/** Code that went to a file which this run left out still has its survivors, for all that anyone knows. */
async function movedToUntestedFiles(
  entries: readonly BaselineEntry[],
  { analysis, files, project }: Judged,
): Promise<Set<BaselineEntry>> {
  const moved = new Set<BaselineEntry>();
  const byExtension = groupBy(entries, ({ file }) => extname(file));
  for (const file of entries.length === 0 ? [] : files.all()) {
    const candidates = byExtension.get(extname(file));
    const result = candidates !== undefined && isMeasurable(file) ? await analysis.file(file) : null;
    if (result === null || isMutatedAsItIs(result)) continue;
    const places = new MutantPlaces(file, result.text);
    for (const entry of places.movedHere(candidates ?? [], (from) => !files.has(from))) moved.add(entry);
    await project.pause();
  }
  return moved;
}

/** A conditional skip whose test passed here may still skip on another machine, so only the source speaks for it. */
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
    : hasLeftItsPlace(entry, files);
}
