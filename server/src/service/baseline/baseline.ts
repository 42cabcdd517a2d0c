import type { FileEdit } from '../../base/edit';
import { withSettings } from '../../config/gate-settings';
import { configFile } from '../../config/keys';
import { sourcesToRecord } from './mutant-sources';
import { groupBy } from '../../base/collections';
import { folderOf, isWithin } from '../../base/paths';
import { count, someOf } from '../../base/words';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { type Plan, refusal, type Refusal } from '../../model/plan';
import { countsByKind } from '../../present/baseline-words';
import type { Baseline } from '../../reviews/baseline/baseline';
import { type BaselineChange, editBaseline, type NewBaselineEntry } from '../../reviews/baseline/baseline-edits';
import { type BaselineEntry, baselineFile, baselineVersion, labelOf } from '../../reviews/baseline/baseline-text';
import { isPackageName } from '../../reviews/baseline/guards';
import { type Judged, unlessJudgeable } from '../judged';
import { goneEntries } from './gone-entries';
import { entriesFor, respellings, survey } from './survey';
import { goneNames, newlyTested, renamedPackages } from './tested-code';
export { baselineFile };

export interface BaselinePlan extends Plan {
  /** The findings that it tolerates and the baseline did not. */
  readonly added: readonly Finding[];
  /** The same as `summary`, worded for a plan that has not been applied. */
  readonly intent: string;
  /** A line for each added finding and each removed entry. */
  readonly changes: readonly string[];
  /** Why what is recorded may not fit the next run. */
  readonly details: readonly string[];
}

/** Adds today's findings, re-files the entries whose code has moved, and removes those that are gone. */
export async function planBaseline(judged: Judged): Promise<BaselinePlan | Refusal> {
  const unfit = unlessFitToRecord(judged);
  if (unfit !== null) return unfit;
  const { verdict } = judged;
  const surveyed = await survey(judged);
  const { baseline, groups, moves, unmatched } = surveyed;
  const add: NewBaselineEntry[][] = [];
  for (const { matches, ...own } of groups) {
    const findings = own.findings.filter((finding) => {
      const entry = matches.get(finding);
      return entry === undefined || moves.has(entry);
    });
    // Findings that nothing tells apart share an entry.
    const entries = await entriesFor({ ...own, findings }, judged);
    add.push([...new Map(entries.map((entry) => [entry.spelling, entry])).values()]);
  }
  const added = groups.flatMap(({ findings, matches }) => findings.filter((finding) => !matches.has(finding)));
  const gone = await goneEntries(unmatched, judged);
  const [guards, respell] = [await newlyTested(baseline, judged), await respellings(surveyed, judged)];
  const tested = [...guards].filter(([name, is]) => is && !isPackageName(name));
  const remove = new Set([...gone, ...moves.keys()]);
  const change = { add: add.flat(), remove, respell, tested: guards, gone: goneNames(baseline, judged) };
  const edits = [
    ...editAll(baseline, change, judged),
    ...(tested.length === 0 ? [] : await ownMutantsRecorded(judged)),
  ];
  const words = (records: string, removes: string, follows: string): string => {
    const parts = [
      ...(added.length > 0 || baseline === null ? [`${records} ${countsByKind(added) || 'no finding'}`] : []),
      ...(tested.length > 0 ? [`${records} ${count(tested.length, 'file')} as mutation-tested`] : []),
      ...(gone.length > 0 ? [`${removes} ${goneWords(gone)}`] : []),
      ...(moves.size > 0 ? [`${follows} ${count(moves.size, 'entry', 'entries')} to moved code`] : []),
    ];
    return parts.join('; ') || `${follows} its keys and headings from today's code`;
  };
  const upToDate = edits.length === 0 ? `${baselineFile} is up to date.` : null;
  const { outdatedReports } = verdict;
  return {
    edits,
    added,
    summary: upToDate ?? `${baselineFile}: ${words('recorded', 'removed', 'took')}.`,
    intent: upToDate ?? `${baselineFile}: would ${words('record', 'remove', 'take')}.`,
    changes: [
      ...added.map((finding) => `+ ${placeOf(finding) || 'No place'}  ${finding.message}`),
      ...gone.map((entry) => `- ${[entry.file, entry.table.holder].filter(Boolean).join(', ')}  ${labelOf(entry)}`),
    ],
    details:
      outdatedReports.length === 0
        ? []
        : [
            `The code has changed since ${someOf(outdatedReports)} was written, so the next run may have findings that are not recorded.`,
          ],
  };
}

/** Removes the entries that are shown to be gone, and brings the keys of the others up to date. It never adds one. */
export async function planPruning(judged: Judged): Promise<Plan> {
  if (judged.verdict.evidence.baseline === null || unlessFitToRecord(judged) !== null)
    return { edits: [], summary: '' };
  const surveyed = await survey(judged);
  const { baseline, unmatched } = surveyed;
  const [remove, respell] = [await goneEntries(unmatched, judged), await respellings(surveyed, judged)];
  const names = goneNames(baseline, judged);
  const tested = await renamedPackages(names, judged);
  const gone = remove.length > 0 ? names : new Set([...names].filter(isPackageName));
  const edits = editAll(baseline, { add: [], tested, remove: new Set(remove), respell, gone }, judged);
  const isOlder = baseline?.parts.some(({ version }) => version.is < baselineVersion);
  const summary = [
    ...(remove.length > 0 ? [`Removed ${goneWords(remove)} from ${baselineFile}.`] : []),
    ...(isOlder ? [`Rewrote ${baselineFile} as version ${baselineVersion}.`] : []),
  ];
  return { edits, summary: summary.join(' ') || `Brought the keys and headings of ${baselineFile} up to date.` };
}

/** What is new goes into the nearest baseline above its file. */
function editAll(baseline: Baseline | null, change: BaselineChange, { files }: Judged): FileEdit[] {
  const parts = baseline?.parts ?? [];
  const paths = parts.map(({ path }) => path).sort((a, b) => b.length - a.length);
  const pathOf = (file: string): string => paths.find((path) => isWithin(folderOf(path), file)) ?? baselineFile;
  const [add, tested] = [
    groupBy(change.add, ({ file }) => pathOf(file)),
    groupBy(change.tested, ([name]) => pathOf(name)),
  ];
  const all = new Set([...paths, ...add.keys(), ...tested.keys()]);
  return [...(all.size === 0 ? [baselineFile] : all)].flatMap((path) =>
    editBaseline(path, files.text(path), parts.find((part) => part.path === path) ?? null, {
      ...change,
      add: add.get(path) ?? [],
      tested: new Map(tested.get(path)),
    }),
  );
}
/** Refuses after a bad run: a failing test kills every mutant that it reaches, and an aborted run is incomplete. */
export function unlessFitToRecord(judged: Judged): Refusal | null {
  const bad = judged.verdict.evidence.elsewhere.find(({ kind }) => kind === 'run');
  return (
    unlessJudgeable(judged) ??
    (bad === undefined
      ? null
      : refusal(`Nothing was recorded. ${bad.message} Make the tests pass and run them again first.`))
  );
}

function goneWords(gone: readonly BaselineEntry[]): string {
  return count(gone.length, 'entry that is gone', 'entries that are gone');
}

/** Without the setting, a baseline is taken to hold the mutants of its toolchain's usual tool. */
async function ownMutantsRecorded(judged: Judged): Promise<FileEdit[]> {
  const [sources, base] = [await sourcesToRecord(judged), judged.files.text(configFile)];
  const text = base?.text ?? '';
  if (!sources?.pairs.some(([key]) => key === 'set') || judged.analysis.policy.mutationChoices.length > 0) return [];
  return [{ file: configFile, base, edits: [{ start: 0, end: text.length, text: withSettings(text, sources) }] }];
}
