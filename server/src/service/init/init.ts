import { percentOf } from '../../analysis/gate/figures';
import type { Verdict } from '../../analysis/gate/verdict';
import { applyEdits, type FileEdit } from '../../base/edit';
import { folderLabel, isWithin } from '../../base/paths';
import { count, someOf } from '../../base/words';
import {
  excludeTests,
  failOnWeakening,
  isSet,
  type NewSettings,
  ranElsewhere,
  withSettings,
} from '../../config/gate-settings';
import { configFile } from '../../config/keys';
import { tomlString } from '../../languages/toml';
import { filesOf, type Plan, refusal, type Refusal } from '../../model/plan';
import { countsByKind } from '../../present/baseline-words';
import { ciAdvice, missingData, noReportsYet, standing } from '../../present/init-words';
import { baselineFile, planBaseline, unlessFitToRecord } from '../baseline/baseline';
import { suggestFloors } from '../floors';
import type { Judged } from '../judged';
import { sourcesToRecord } from '../baseline/mutant-sources';
import { type Preview, previewOf } from './preview';
import { type CiRequest, planWorkflow } from './workflow';
import { exampleFolder } from '../../toolchains/layout';
import type { RunResult } from '../../model/run';
import type { CheckedFolder } from '../checked-folder';
import { runTools, type RunWatcher } from '../run';

export interface InitPlan extends Plan {
  /** What was set and tolerated, how the gate then stands, and what is left to do for CI. */
  readonly details: readonly string[];
  /** Whether the gate holds once the edits are made. */
  readonly holds: boolean;
}

/** Runs the tests where there is no report yet. Null when there is one. */
export async function firstRun(folder: CheckedFolder, watcher: RunWatcher): Promise<RunResult | Refusal | null> {
  return lacksReports(await folder.judge()) ? runTools(folder, {}, watcher) : null;
}

function lacksReports({ verdict }: Judged): boolean {
  return !verdict.evidence.usable && verdict.problems.length === 0 && verdict.reports.length === 0;
}

/** Adds the settings that `unproven.toml` lacks, and a baseline if there is none. It never changes what is there. */
export async function planInit(judged: Judged, ci?: CiRequest): Promise<InitPlan | Refusal> {
  const { files, verdict } = judged;
  if (lacksReports(judged)) return refusal(noReportsYet, 'cannot-judge');
  const base = files.text(configFile);
  // In an editor the verdict may be on changed lines alone, and may be blocked because git cannot tell them.
  const judgeWith = await previewOf(judged);
  const today = await judgeWith(configFile, base?.text ?? '');
  const unfit = unlessFitToRecord(today) ?? (verdict.problems.length > 0 ? unlessFitToRecord(judged) : null);
  if (unfit !== null) return unfit;

  const settings = await chooseSettings(base?.text ?? '', today.verdict, judgeWith, await sourcesToRecord(judged));
  const edits: FileEdit[] = [];
  if (settings.text !== (base?.text ?? ''))
    edits.push({ file: configFile, base, edits: [{ start: 0, end: base?.text.length ?? 0, text: settings.text }] });
  let after = await judgeWith(configFile, settings.text);
  const notes = [...settings.notes];
  if (files.text(baselineFile) === null) {
    const baseline = await planBaseline(after);
    if ('refused' in baseline) return baseline;
    edits.push(...baseline.edits.filter(({ file }) => file !== configFile));
    notes.push(
      `Tolerated from now on: ${countsByKind(baseline.added) || 'nothing, as there is no finding'}. Any other fails the gate.`,
    );
    notes.push(...baseline.details);
    for (const edit of edits.filter(({ file }) => file !== configFile))
      after = await judgeWith(edit.file, applyEdits(edit.base?.text ?? '', edit.edits));
  }
  const workflow = ci && (await planWorkflow(after, ci));
  edits.push(...(workflow?.edits ?? []));
  return {
    edits,
    summary: edits.length === 0 ? 'The gate is already set up, so nothing was changed.' : `Wrote ${filesOf(edits)}.`,
    details: [
      ...notes,
      ...missingData(after.verdict),
      '',
      ...standing(after.verdict),
      '',
      ...(workflow?.notes ?? [ciAdvice]),
    ],
    holds: after.verdict.outcome === 'holds',
  };
}

async function chooseSettings(
  before: string,
  today: Verdict,
  judgeWith: Preview,
  sources: NewSettings | null,
): Promise<{ readonly text: string; readonly notes: readonly string[] }> {
  let [text, verdict] = [before, today];
  const notes: string[] = [];
  const set: string[] = [];
  const add = (settings: NewSettings): void => {
    text = withSettings(text, settings);
    set.push(...settings.pairs.map((pair) => pair.join(' = ')));
  };
  if (!isSet(text, excludeTests)) {
    const tried = (await judgeWith(configFile, withSettings(text, excludeTests))).verdict;
    const known = new Set(breachesOf(today));
    const breached = breachesOf(tried).filter((label) => !known.has(label));
    if (breached.length > 0) {
      notes.push(`exclude_tests was not set: without test code, the floor on ${someOf(breached)} would be breached.`);
    } else {
      add(excludeTests);
      verdict = tried;
    }
  }
  // The floor is today's figure, not the usual suggestion, whose five points of slack would allow a regression.
  const floors = suggestFloors(verdict, 'coverage')
    .map((suggestion) => ({ ...suggestion, percent: Math.floor(percentOf(suggestion.figure) + 1e-9) }))
    .filter(({ current, percent }) => current === undefined && percent > 0)
    .filter(({ folder }) => !isUnclear(folder, verdict) && !exampleFolder.test(folder));
  if (floors.length > 0) {
    const pairs = floors.map(({ folder, percent }) => [tomlString(folderLabel(folder)), String(percent)] as const);
    const comment = 'Coverage when the gate was set up, rounded down. `unproven floors` suggests when to raise it.';
    text = withSettings(text, { table: 'floors', comment, pairs });
    const each = floors.map(({ folder, percent }) => `${percent}% for ${folder === '' ? 'the project' : folder}`);
    notes.push(`Set ${count(floors.length, 'coverage floor')}: ${someOf(each)}.`);
  }
  for (const settings of [failOnWeakening, ranElsewhere, sources])
    if (settings !== null && !isSet(text, settings)) add(settings);
  return { text, notes: [...(set.length === 0 ? [] : [`Set ${set.join(', ')}.`]), ...notes] };
}

function breachesOf({ floors }: Verdict): string[] {
  return floors.filter(({ holds, advisory }) => !holds && !advisory).map(({ label }) => label);
}

/** A floor over a file whose data could not be placed would keep the gate from judging. */
function isUnclear(folder: string, { evidence }: Verdict): boolean {
  return [...evidence.unclear.coverage.keys()].some((file) => isWithin(folder, file));
}
