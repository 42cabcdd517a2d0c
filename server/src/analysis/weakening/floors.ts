import { append, groupBy, remembered, sum } from '../../base/collections';
import { ancestorsOf, isWithin } from '../../base/paths';
import { count, someOf } from '../../base/words';
import { configFile } from '../../config/keys';
import type { Floor, FloorRule, Policy, Threshold } from '../../config/policy';
import { isMeasurable } from '../../languages/code';
import { isMutantFinding } from '../../model/findings';
import { withoutLineFindings } from '../../model/line-finding';
import { type Change, type Effects, formerNameOf, isPolicyFile, type Place, type Weakening } from './change';
import { type EditedSettings, editedSettings } from './edited-settings';

interface Laid extends Floor {
  readonly measure: FloorRule['measure'];
  readonly file: string;
  readonly line: number;
}

/**
 * Lays the base's floors and today's over the same files, and compares what they ask. So it makes no difference how or in
 * which file a floor is written, and a more specific key, an override or a deleted file shows as a lowered number does.
 */
export function changedFloors(change: Change): Effects {
  const { policy, basePolicy, evidence, files } = change;
  if (policy === basePolicy) return { weakenings: [] };
  const measured = evidence.files.filter(({ coverage, mutants }) => coverage !== null || mutants.length > 0);
  const sources = [...new Set([...measured.map(({ file }) => file), ...files.inScope().filter(isMeasurable)])].filter(
    (file) => !policy.excludes(file),
  );
  const now = floorsOver(policy, sources);
  const old = oldFloors(sources, change);
  const over = floorsByFile(now);
  const eased = old.flatMap((floor) => easing(floor, over, change));
  const oldOver = floorsByFile(old);
  return {
    weakenings: [...grouped(eased), ...scoresForSurvivors(now, oldOver, change)],
    better: raised(now, oldOver),
  };
}

function floorsOver(policy: Policy, all: readonly string[]): Laid[] {
  const under = new Map<string, string[]>();
  for (const file of all) for (const place of ancestorsOf(file)) append(under, place, file);
  return policy.floors
    .flatMap((rule) =>
      rule.floors({ all, under, isMeasured: () => true }).map((one) => ({
        ...one,
        measure: rule.measure,
        file: one.file ?? configFile,
        line: one.span?.start.line ?? 1,
      })),
    )
    .filter((floor) => floor.files.length > 0);
}

/** A floor follows its files only when their folder as a whole has another name. */
function oldFloors(sources: readonly string[], change: Change): Laid[] {
  const inPlace = floorsOver(change.basePolicy, sources);
  const labels = new Set(inPlace.map(({ measure, label }) => `${measure} ${label}`));
  const todaysName = new Map(sources.map((file) => [formerNameOf(file, change), file]));
  const moved = floorsOver(change.basePolicy, [...todaysName.keys()])
    .filter(({ measure, label }) => !labels.has(`${measure} ${label}`))
    .map((floor) => ({ ...floor, files: floor.files.map((file) => todaysName.get(file) ?? file) }))
    .filter((floor) => !settingsOf(floor, change).keeps(floor.line) || isInMovedFile(floor, change));
  return [...inPlace, ...moved];
}

function isInMovedFile({ file }: Laid, { changed }: Change): boolean {
  return changed.some(({ file: now, formerly }) => formerly === file && now !== file);
}

type FloorsOver = (measure: Laid['measure'], file: string) => readonly Laid[];

function floorsByFile(floors: readonly Laid[]): FloorsOver {
  const byFile = new Map<string, Laid[]>();
  for (const floor of floors) for (const file of floor.files) append(byFile, `${floor.measure} ${file}`, floor);
  return (measure, file) => byFile.get(`${measure} ${file}`) ?? [];
}

interface Eased extends Place {
  readonly old: Laid;
  readonly verb: string;
  readonly rest: string;
}

/**
 * How an old floor was weakened. It is intact if each of its files is under a floor at least as high that includes no
 * other existing code, which could make up for a drop.
 */
function easing(old: Laid, over: FloorsOver, change: Change): Eased[] {
  // The new `ignore` that switches a folder's settings off is a weakening of its own.
  const isIgnored = change.policy.ignores(old.file) && change.files.has(old.file);
  if (old.advisory || old.percent === 0 || (isIgnored && !change.byName.has(old.file))) return [];
  const own = new Set(old.files);
  const narrow = new Map<Laid, boolean>();
  const isNarrow = (floor: Laid): boolean =>
    remembered(narrow, floor, () => floor.files.every((file) => own.has(file) || isNewName(file, change)));
  const isJudged = ({ folder }: Laid): boolean => isWithin(change.evidence.scope, folder);
  const successors = (file: string): Laid[] =>
    over(old.measure, file).filter((floor) => isNarrow(floor) && (isJudged(floor) || !isJudged(old)));
  const holds = (floor: Laid): boolean => !floor.advisory && floor.percent >= old.percent;
  const lost = old.files.filter((file) => !successors(file).some(holds));
  if (lost.length === 0) return [];
  const settings = settingsOf(old, change);
  const causeOf = (file: string): string =>
    JSON.stringify(exemptionOf(file, settings, change) ?? rewritten(successors(file), change)?.place);
  return [...groupBy(lost, causeOf).values()].map((files) => {
    const file = files[0] as string;
    const exemption = exemptionOf(file, settings, change);
    const weaker = rewritten(successors(file), change);
    if (exemption !== null) return { ...exemption, old, verb: 'takes files out from under', rest: '' };
    if (weaker === null)
      return { ...removalOf(old, settings), old, verb: 'removes', rest: `, which was ${old.percent}%` };
    const { floor, place } = weaker;
    return floor.percent < old.percent
      ? { ...place, old, verb: 'lowers', rest: ` from ${old.percent}% to ${floor.percent}%` }
      : { ...place, old, verb: 'makes', rest: ' advisory' };
  });
}

function isNewName(file: string, { byName }: Change): boolean {
  const changed = byName.get(file);
  return changed !== undefined && changed.formerly !== file;
}

/** An exemption takes a file only from under the floors of its own settings. */
function exemptionOf(source: string, settings: EditedSettings, change: Change): Place | null {
  for (const rule of change.policy.floors) {
    const place = newLineOf(rule.exemption?.(source) ?? null, change);
    if (place?.file === settings.file) return place;
  }
  return null;
}

function rewritten(floors: readonly Laid[], change: Change): { floor: Laid; place: Place } | null {
  for (const floor of floors) {
    const place = newLineOf(floor, change);
    if (place !== null) return { floor, place };
  }
  return null;
}

/** Null when the change has not touched the setting. A floor may be a table of several lines. */
export function newLineOf(setting: Pick<Threshold, 'file' | 'span'> | null, change: Change): Place | null {
  if (!setting?.file || !setting.span) return null;
  const settings = editedSettings(setting.file, change);
  const line = settings.firstNewLine(setting.span.start.line, 'table');
  return line === null ? null : settings.at(line, setting.span.start.line);
}

function removalOf({ line }: Laid, settings: EditedSettings): Place {
  const cause = settings.keeps(line) ? settings.firstNewLine() : null;
  return cause === null ? settings.whereWas(line) : settings.at(cause);
}

function settingsOf({ file }: Laid, change: Change): EditedSettings {
  const renamed = change.changed.find(({ formerly, file: now }) => formerly === file && isPolicyFile(now));
  return editedSettings(renamed?.file ?? file, change);
}

/** One line may set the floors of many folders. */
function grouped(eased: readonly Eased[]): Weakening[] {
  const keyOf = ({ file, span, verb, rest, old }: Eased): string =>
    [file, span?.start.line, verb, rest, old.measure].join();
  return [...groupBy(eased, keyOf).values()].map((alike) => {
    const { file, span, reason, verb, rest, old } = alike[0] as Eased;
    const floors = alike.map((one) => one.old);
    return { file, span, reason, what: `${verb} ${nameOf(old, floors)}${rest}` };
  });
}

function nameOf({ measure }: Laid, floors: readonly Laid[]): string {
  const labels = floors.map(({ label }) => (label === '.' ? 'the project' : label));
  return `the ${measure} floor of ${someOf([...new Set(labels)])}`;
}

/** Under a mutation floor the score decides, so a new one lets survivors pass that failed the gate. */
function scoresForSurvivors(now: readonly Laid[], oldOver: FloorsOver, change: Change): Weakening[] {
  const open = new Map(
    change.evidence.files.map(({ file, findings }) => [
      file,
      withoutLineFindings(findings).filter((finding) => isMutantFinding(finding) && finding.state === 'open').length,
    ]),
  );
  const lenient = now.filter(({ measure, percent, advisory }) => measure === 'mutation' && (advisory || percent < 100));
  return [...groupBy(lenient, ({ file, line }) => `${file} ${line}`).values()].flatMap((floors) => {
    const first = floors[0] as Laid;
    const freed = floors
      .flatMap(({ files }) => files)
      .filter((file) => oldOver('mutation', file).length === 0 && !change.evidence.baseline?.guards(file));
    const amount = sum(freed, (file) => open.get(file) ?? 0);
    const place = amount === 0 ? null : newLineOf(first, change);
    const what = `adds ${nameOf(first, floors)}, under which ${count(amount, 'undetected mutant')} can pass`;
    return place === null ? [] : [{ ...place, what, failsBy: 'base' }];
  });
}

function raised(now: readonly Laid[], oldOver: FloorsOver): string[] {
  const isHigher = ({ measure, files, percent, advisory }: Laid): boolean =>
    !advisory &&
    percent > 0 &&
    files.every((file) => oldOver(measure, file).every((old) => old.advisory || old.percent < percent)) &&
    (measure === 'coverage' || files.every((file) => oldOver(measure, file).length > 0));
  return [...groupBy(now.filter(isHigher), ({ measure, percent }) => `${measure} ${percent}`).values()].map(
    (floors) => {
      const first = floors[0] as Laid;
      return `raises ${nameOf(first, floors)} to ${first.percent}%`;
    },
  );
}
