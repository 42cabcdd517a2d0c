// Turns the report of a tool that we started into listings for the store.
import { join } from 'node:path';
import { checkedResultsName } from '../../formats/mutation/checked-results';
import { mapToToday } from '../../analysis/placement/report-index';
import { groupBy } from '../../base/collections';
import { normalisePath } from '../../base/paths';
import type { Range } from '../../base/source-text';
import { contains } from '../../languages/nodes';
import { filesNamedIn } from '../../locate/paths';
import type { CoveringTest, MutatedFile, MutationFacts, ReportedMutant } from '../../model/facts';
import { type Basis, type FileVersion, isDetected, type Result, type ResultBatch } from '../../model/results';
import { type FilePart, latestMutantSet, type Step } from '../../model/run';
import { tools } from '../../mutators/registry';
import type { MutationTool } from '../../mutators/tool';
import { unitOf, unitsTouching } from '../../results/moved-code';
import type { ReachMap } from '../../results/reach-map';
import { StandingResults } from '../../results/standing-results';
import type { Suite } from '../../results/suite';
import { belongsToTests } from '../../results/test-files';
import { nearestFirst } from '../../toolchains/package';
import type { Trial } from '../trials/trial';
import { baseChangeOf } from './base-change';

/** A report of the step, with its path from the root, and the folder that its own paths start from. */
export interface StepReport {
  readonly path: string;
  readonly folder: string;
  readonly facts: MutationFacts;
}

/** The code of a part. Null for a whole file. */
export function rangesOf({ lines }: FilePart, { text }: FileVersion): Range[] | null {
  return lines?.map(({ first, last }) => ({ start: text.trimmedLine(first).start, end: text.lineEnd(last) })) ?? null;
}

/** A file that has changed since the tool read it gets no listing, so its report is read like any other report. */
export async function listingsOf(trial: Trial, step: Step, reports: readonly StepReport[]): Promise<ResultBatch[]> {
  const { project, suite } = trial;
  const tool = tools.find(({ name }) => name === step.tool && step.own === undefined);
  const toolId = reports[0]?.facts.tool ?? tool?.id ?? step.tool;
  const mentions = groupBy(
    reports.flatMap((report) => mentionsIn(trial, report)),
    ({ file }) => file,
  );
  const parts = new Map(step.narrow?.parts.map((part) => [part.file, part]));
  // A file that this tool no longer mutates must lose what it listed before.
  const earlier = [...(tool === undefined || step.narrow ? [] : project.results.byFile)].flatMap(([file, batches]) =>
    batches.some((one) => one.listing && one.tool === toolId && one.toolFolder === step.folder) ? file : [],
  );
  const reach = await trial.reach();
  const listings: ResultBatch[] = [];
  for (const file of new Set([...mentions.keys(), ...parts.keys(), ...earlier])) {
    const [version, part, own] = [await trial.versionOf(file), parts.get(file), mentions.get(file) ?? []];
    if (version === null || project.files.hasChanged(file)) continue;
    const isOtherText = ({ data }: ListedFile): boolean => (data.source ?? version.text.text) !== version.text.text;
    if (own.some(isOtherText)) continue;
    const found = own.flatMap((mention) => resultsIn(mention, version, suite, reach, step.listsOnly === true));
    if (found.includes(null)) continue;
    const isPart = tool === undefined && own.some(({ report: { facts } }) => facts.subset || facts.mayBePart);
    const lines = part === undefined ? (isPart || step.narrow ? [] : null) : rangesOf(part, version);
    const ranges = tool?.runner.takesFunctions ? lines?.flatMap((one) => unitsTouching(version, one)) : lines;
    const isWanted = ({ range }: Result): boolean =>
      !step.listsOnly || (ranges?.some((one) => contains(one, range)) ?? true);
    const results = belongsToTests(file) ? [] : (found as Result[]).filter(isWanted);
    const report = (own[0]?.report ?? reports[0])?.path ?? project.root.nameOf(step.into);
    listings.push(await listingOf(trial, step, { version, tool: toolId, report, ranges: ranges ?? null, results }));
  }
  return listings;
}

/** Lists the built-in mutants of a step. Like the gate, it includes any mutant that overlaps the requested lines. */
export async function ownListings(trial: Trial, step: Step, { id, list }: MutationTool): Promise<ResultBatch[]> {
  const { project, policy } = trial;
  const report = project.root.nameOf(join(step.into, checkedResultsName));
  const parts = step.narrow?.parts ?? step.sources?.map((file) => ({ file, lines: null })) ?? [];
  const listings: ResultBatch[] = [];
  for (const part of parts.filter(({ file }) => !policy.excludes(file))) {
    const version = await trial.versionOf(part.file);
    const root = version && (await project.syntax.plainTree(part.file, version.text));
    if (version === null || root === null) continue;
    const set = nearestFirst(policy.mutationChoices, part.file).find((one) => one.set !== null)?.set ?? latestMutantSet;
    const ranges = rangesOf(part, version);
    const blank = {
      status: 'pending',
      basis: null,
      isConfirmed: false,
      name: null,
      description: null,
      line: null,
      coveredBy: [],
    } as const;
    const results = (list?.(version, root, set) ?? [])
      .filter(({ range }) => ranges?.some(({ start, end }) => start < range.end && range.start < end) ?? true)
      .map((mutant) => ({ ...mutant, ...blank }));
    listings.push(await listingOf(trial, step, { version, tool: id, report, ranges, results }));
  }
  return listings;
}

/** All the mutants that a tool makes in some code. */
interface Listed extends Pick<ResultBatch, 'version' | 'tool' | 'results'> {
  readonly report: string;
  readonly ranges: readonly Range[] | null;
}

async function listingOf(trial: Trial, step: Step, listed: Listed): Promise<ResultBatch> {
  const { version, tool, report } = listed;
  const ranges = listed.ranges?.map(({ start, end }) => ({ start, end })) ?? null;
  const base = step.narrow?.changedSince ?? null;
  const replaces = await digestsAt(trial, base, version);
  const listing = {
    ranges,
    report,
    settings: trial.suite.settingsOf(version.file),
    replaces,
    isOfChange: base !== null,
  };
  const results = [...listed.results, ...carriedOver(trial, listed)];
  return { version, at: Date.now(), tool, toolFolder: step.folder, listing, results };
}

interface ListedFile {
  readonly file: string;
  readonly report: StepReport;
  readonly data: MutatedFile;
}

function mentionsIn({ project: { files, root }, policy }: Trial, report: StepReport): ListedFile[] {
  const { facts } = report;
  const resolved = filesNamedIn(facts, {
    files,
    rootPaths: [...new Set([root.path, root.realPath].map(normalisePath))],
    mappings: policy.paths,
    reportFolder: report.folder,
    reportPath: report.path,
    ranThere: true,
  });
  return facts.files.flatMap((data) => {
    const file = resolved.get(data.path);
    return file === undefined ? [] : { file, report, data };
  });
}

/** Null for a mutant that does not fit the text. */
function resultsIn(
  { data, report }: ListedFile,
  version: FileVersion,
  suite: Suite,
  reach: ReachMap,
  listsOnly: boolean,
): (Result | null)[] {
  const sites = data.locate(version.text);
  return data.mutants.flatMap((mutant, at) => {
    const site = sites[at] ?? null;
    if (site === null) return mutant.carried ? [] : null;
    const { mutator, name, description, line, status, coveredBy } = mutant;
    const common = { ...site, mutator, name, description, line, coveredBy, isConfirmed: false };
    if (status === 'pending' || (listsOnly && status !== 'ignored'))
      return { ...common, status: 'pending', basis: null };
    if (!isDetected(mutant)) return { ...common, status, basis: suite.basisOfMiss(version.file) };
    const killer = killerOf(mutant, report.facts.tests, suite);
    const suspects = killer ? [killer] : reach.suspects(version, unitOf(version, site));
    return { ...common, status, basis: suite.basisOfKill(version.file, suspects, killer) };
  });
}

/** A tool names a test by its titles with spaces between them, or by its class and method. */
export function killerOf(
  { killedBy }: Pick<ReportedMutant, 'killedBy'>,
  tests: readonly CoveringTest[],
  suite: Suite,
): Basis['killer'] {
  const { name = '', path = null } = tests[killedBy ?? -1] ?? {};
  const [only, other] = path === null ? [] : [...suite.byFile.keys()].filter((one) => `/${one}`.endsWith(`/${path}`));
  if (only === undefined || other !== undefined) return null;
  const isNamed = (titles: readonly string[]): boolean => name === titles.join(' ') || name.endsWith(titles.join('.'));
  const titles = suite.byFile.get(only)?.tests.find((test) => isNamed(test.titles))?.titles ?? [];
  return { file: only, titles, label: name };
}

/** A run on some lines of a changed function would lose the mutants of its other lines. This keeps them, as due. */
function carriedOver({ project, suite }: Trial, { version, ranges, results: fresh }: Listed): Result[] {
  const batches = project.results.byFile.get(version.file);
  if (ranges === null || batches === undefined) return [];
  const units = ranges.flatMap((range) => unitsTouching(version, range));
  return new StandingResults(version, batches, suite).ofChangedUnits().flatMap((older) => {
    const map = mapToToday(version.file, older.version.text, version.text);
    return older.results.flatMap(({ result, site }): Result | [] => {
      const { range, changed } = map?.range(site.range) ?? { range: site.range, changed: false };
      const isThere = (other: Result): boolean =>
        other.range.start === range.start && other.replacement === site.replacement;
      const isKept = units.some((unit) => contains(unit, range)) && !ranges.some((one) => contains(one, range));
      if (changed || !isKept || site.replacement === null || fresh.some(isThere)) return [];
      const status = result.status === 'ignored' ? 'ignored' : 'pending';
      return { ...result, ...site, range, status, basis: null, isConfirmed: false, atBase: undefined };
    });
  });
}

/** The digests of the units that the file had at a commit and no longer has. */
async function digestsAt(trial: Trial, commit: string | null, { file, units }: FileVersion): Promise<string[]> {
  const { code = [] } = commit === null ? {} : await baseChangeOf(trial, commit);
  const then = code.find(({ today }) => today?.file === file)?.before?.units ?? [];
  return then.map(({ digest }) => digest).filter((digest) => !units.some((one) => one.digest === digest));
}
