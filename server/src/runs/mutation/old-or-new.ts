// Tests the survivors that would fail the gate at the merge base as well, to tell old ones from new ones.
import { failedTests, labelOf } from '../../analysis/trials/run-outcome';
import { groupBy } from '../../base/collections';
import { familyOf } from '../../languages/code';
import { contains } from '../../languages/nodes';
import type { AtBase, MutantSite } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { isDetected } from '../../model/results';
import { latestMutantSet } from '../../model/run';
import { toolOf } from '../../mutators/registry';
import { unitOf } from '../../results/moved-code';
import { blockTwinOf, type Twin, twinOf } from '../../results/same-mutant';
import { settingsFamilyOf } from '../../results/test-files';
import type { Candidate } from '../trials/mutant-trials';
import { type RecordedMutant, type Recorder, statusOf } from '../trials/recorder';
import type { Outcome, Subject } from '../trials/subject';
import { testMutants } from '../trials/test-mutants';
import type { Trial } from '../trials/trial';
import { type BaseChange, baseChangeOf } from './base-change';

/** Stores each survivor's outcome at the merge base. Returns why some could not be tested. Throws `NoVerdict`. */
export async function tryAtBase(
  trial: Trial,
  commit: string,
  survivors: readonly Candidate[],
  recorder: Recorder,
): Promise<string[]> {
  const open = survivors.filter(({ mutant: { atBase } }) => atBase?.commit !== commit || atBase.outcome === 'untested');
  if (open.length === 0) return [];
  const change = await baseChangeOf(trial, commit);
  const note = ({ version, mutant }: Candidate, outcome: AtBase['outcome'], killer: string | null = null): void =>
    recorder.addAtBase(version, mutant, { commit, outcome, killer });
  const subjects: (Subject & Twin & { candidate: Candidate })[] = [];
  for (const candidate of open) {
    const { mutant } = candidate;
    const twin = await twinAtBase(trial, change, candidate);
    const likely = change.blunted.filter(({ file }) => familyOf(file) === familyOf(candidate.version.file));
    if (twin === null) note(candidate, 'absent');
    // PIT's mutants have no text. With the same code and the same tests, there is nothing to try.
    else if (twin.site.replacement === null)
      note(candidate, twin.isUnchanged && likely.length + change.reselecting.length === 0 ? 'missed' : 'untested');
    else {
      const { version, site } = twin;
      const there = { tool: mutant.tool, mutator: mutant.mutator, file: version.file, ...site } as Mutant;
      const text = toolOf(mutant.tool)?.codeOf?.(there, version.text) ?? twin.site.replacement;
      const expected = mutant.status === 'uncovered' && likely.length === 0 ? 'survived' : undefined;
      subjects.push({ ...twin, candidate, edit: { ...site.range, text }, likely, expected });
    }
  }
  const troubles = new Set<string>();
  const onOutcome = (subject: (typeof subjects)[number], outcome: Outcome): void => {
    const { candidate, version, site, isUnchanged, likely } = subject;
    const status = outcome.status === 'unloaded' ? 'uncovered' : statusOf(outcome);
    const [failed] = outcome.run ? failedTests(outcome.run) : [];
    if (status === null) troubles.add(outcome.why?.message ?? '');
    if (status === null) note(candidate, 'untested');
    // An unreached mutant has never been compiled, so the merge base is the first to show that it does not.
    else if (status === 'invalid' && isUnchanged && candidate.mutant.status === 'uncovered')
      recorder.add(candidate.version, candidate.mutant as RecordedMutant, outcome);
    else if (isDetected({ status })) {
      const { tool, toolFolder, mutator, name, description, verdict } = candidate.mutant;
      const there = { tool, toolFolder, mutator, name, description, verdict, ...site };
      recorder.addLostKill(version, there, change.suite.basisOfKill(version.file, likely));
      note(candidate, 'killed', outcome.killer?.label ?? (failed ? labelOf(failed) : null));
    } else note(candidate, status === 'invalid' || status === 'unbuilt' ? 'absent' : 'missed');
  };
  trial.watcher.onProgress?.('Trying the survivors at the merge base');
  // Where only tests have changed, the others are known to miss the mutant, so the blunted ones decide.
  // The quick runners use today's arguments, so if the settings have changed only the whole command can decide.
  const hasSameSettings = [...change.overlay.keys()].every((file) => settingsFamilyOf(file) === undefined);
  const isOnlyTests =
    hasSameSettings &&
    change.code.every(
      ({ before, today }) =>
        before?.units.every(({ digest }) => today?.units.some((one) => one.digest === digest)) ?? true,
    );
  for (const [unconfirmed, own] of groupBy(subjects, ({ likely }) => isOnlyTests && likely.length <= 60))
    await testMutants(trial, own, onOutcome, { base: change.overlay, unconfirmed }).finally(() => recorder.flush());
  recorder.flush();
  return [...troubles];
}

async function twinAtBase(trial: Trial, { code }: BaseChange, { version, mutant }: Candidate): Promise<Twin | null> {
  const site = { range: mutant.range, replacement: mutant.replacement } as MutantSite;
  const own = code.find(({ today }) => today?.file === version.file) ?? { before: version };
  const others = code.filter(
    (one) => one !== own && familyOf((one.before ?? one.today)?.file ?? '') === familyOf(version.file),
  );
  const twin = twinOf({ before: own.before, today: version }, site, others);
  const { list, blockMutator } = toolOf(mutant.tool) ?? {};
  if (twin?.isUnchanged === true || own.before === null) return twin;
  if (mutant.mutator === blockMutator) return twin ?? blockTwinOf(own.before, version, site);
  if (mutant.mutator !== 'EmptiedFunction' || list === undefined) return twin;
  // An emptied function is the same mutant whatever its body was.
  const { before } = own;
  const unit = before.units.find(({ name }) => name === unitOf(version, site)?.name);
  const root = await trial.project.syntax.plainTree(before.file, before.text);
  const emptied =
    unit &&
    root &&
    list(before, root, latestMutantSet).find((one) => one.mutator === mutant.mutator && contains(unit, one.range));
  return emptied ? { version: before, site: emptied, isUnchanged: false } : twin;
}
