import type { FileEdit } from '../../base/edit';
import { withSettings } from '../../config/gate-settings';
import { configFile } from '../../config/keys';
import { sourcesToRecord } from './mutant-sources';
import { mutationReach } from '../../analysis/gate/mutation-reach';
import { isWithin } from '../../base/paths';
import { count, someOf } from '../../base/words';
import type { FileEvidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { type Plan, refusal, type Refusal } from '../../model/plan';
import { countsByKind } from '../../present/baseline-words';
import { editBaseline, type NewEntry } from '../../reviews/baseline/baseline-edits';
import { type BaselineEntry, baselineFile, type BaselineText, labelOf } from '../../reviews/baseline/baseline-text';
import { type Judged, unlessJudgeable } from '../judged';
import { goneEntries } from './gone-entries';
import { entriesFor, survey } from './survey';

export { baselineFile };

export interface BaselinePlan extends Plan {
  /** The findings that it tolerates and the baseline did not. */
  readonly added: readonly Finding[];
  /** The same as `summary`, before it is done. */
  readonly intent: string;
  /** A line for each finding that comes and each entry that goes. */
  readonly changes: readonly string[];
  /** Why what is recorded may not fit the next run. */
  readonly details: readonly string[];
}

/** Adds today's findings, re-files the entries whose code has moved, and removes those that are gone. */
export async function planBaseline(judged: Judged): Promise<BaselinePlan | Refusal> {
  const unfit = unlessFitToRecord(judged);
  if (unfit !== null) return unfit;
  const { files, verdict } = judged;
  const { read, groups, moves, unmatched } = await survey(judged);
  const add: NewEntry[][] = [];
  for (const { matches, ...own } of groups) {
    const findings = own.findings.filter((finding) => {
      const entry = matches.get(finding);
      return entry === undefined || moves.has(entry);
    });
    add.push(await entriesFor({ ...own, findings }, judged));
  }
  const added = groups.flatMap(({ findings, matches }) => findings.filter((finding) => !matches.has(finding)));
  const gone = await goneEntries(unmatched, judged);
  const tested = verdict.evidence.files
    .filter((own) => wasMutated(own) && read?.tested.has(own.file) !== true)
    .map(({ file }) => file);
  const remove = new Set([...gone, ...moves.keys()]);
  const change = { add: add.flat(), remove, tested, gone: goneFiles(read, judged) };
  const edits = [
    ...editBaseline(files.text(baselineFile), read, change),
    ...(tested.length === 0 ? [] : await ownMutantsRecorded(judged)),
  ];

  const words = (records: string, removes: string, follows: string): string => {
    const parts = [
      ...(added.length > 0 || read === null ? [`${records} ${countsByKind(added) || 'no finding'}`] : []),
      ...(tested.length > 0 ? [`${records} ${count(tested.length, 'file')} as mutation-tested`] : []),
      ...(gone.length > 0 ? [`${removes} ${goneWords(gone)}`] : []),
      ...(moves.size > 0 ? [`${follows} ${count(moves.size, 'entry', 'entries')} to moved code`] : []),
    ];
    return parts.join('; ') || `${removes} the headings of deleted files`;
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

/** Removes the entries that are shown to be gone, and never adds one. */
export async function planPruning(judged: Judged): Promise<Plan> {
  const nothing = { edits: [], summary: `No entry of ${baselineFile} is gone.` };
  if (judged.verdict.evidence.baseline === null || unlessFitToRecord(judged) !== null) return nothing;
  const { read, unmatched } = await survey(judged);
  const gone = await goneEntries(unmatched, judged);
  if (gone.length === 0) return nothing;
  const change = { add: [], tested: [], remove: new Set(gone), gone: goneFiles(read, judged) };
  const edits = editBaseline(judged.files.text(baselineFile), read, change);
  return { edits, summary: `Removed ${goneWords(gone)} from ${baselineFile}.` };
}

/** A test that fails anyway kills every mutant that it reaches, and a run that broke off says too little. */
export function unlessFitToRecord(judged: Judged): Refusal | null {
  const bad = judged.verdict.evidence.elsewhere.find(({ kind }) => kind === 'run');
  return (
    unlessJudgeable(judged) ??
    (bad === undefined
      ? null
      : refusal(`Nothing was recorded. ${bad.message} Make the tests pass and run them again first.`))
  );
}

/** After narrow runs alone, the old survivors on the file's other lines would be taken for new. */
function wasMutated(own: FileEvidence): boolean {
  const { scoredFiles, narrowFiles, unrun } = mutationReach([own], 0);
  const isExcluded = own.mutants.length === 0 && own.findings.some(({ kind }) => kind === 'survivor');
  return isExcluded || (scoredFiles > narrowFiles && unrun === 0);
}

function goneFiles(read: BaselineText | null, { files, verdict }: Judged): Set<string> {
  const named = new Set((read?.tables ?? []).map(({ file }) => file));
  return new Set(
    [...named].filter((file) => file !== '' && isWithin(verdict.evidence.scope, file) && !files.has(file)),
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
