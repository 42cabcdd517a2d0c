// What `prove` says besides the verdict.
import { subjectOf } from '../analysis/gate/floors';
import { hasBadRun, type Verdict } from '../analysis/gate/verdict';
import { sum } from '../base/collections';
import { count, someOf } from '../base/words';
import { neverRan, placeOf } from '../model/findings';
import type { ResultCounts, RunResult, Shard } from '../model/run';
import { countsByKind } from './baseline-words';
import { leftOutLines, runLines } from './steps';

/** What went wrong in the run, and what it could not do. */
export function troubleLines(run: RunResult): string[] {
  const bad = run.steps.filter(({ outcome }) => outcome !== 'done');
  const log = bad.length > 0 && run.log !== undefined ? [`All of the output is in ${run.log}.`] : [];
  const remarks = run.steps.flatMap(({ outcome, remarks: own = [] }) => (outcome === 'done' ? own : []));
  const leftOut = leftOutLines(run.leftOut.filter(({ isHarmless }) => !isHarmless));
  return [...runLines({ ...run, steps: bad, leftOut: [], notes: [] }), ...log, ...remarks, ...leftOut, ...run.notes];
}

/** What a shard prints instead of a verdict. */
export function shardLines(
  run: RunResult,
  { tested, reused, due }: ResultCounts,
  { index, of }: Pick<Shard, 'index' | 'of'>,
): { readonly isTested: boolean; readonly lines: string[] } {
  const isTested = run.outcome === 'done' && due === 0;
  const figures = `${count(tested, 'mutant')} tested${reused > 0 ? `, ${count(reused, 'result')} reused` : ''}`;
  const end = isTested
    ? `is done: ${figures}. \`unproven check --artifact\` judges all the shards.`
    : 'could not test its part.';
  return { isTested, lines: [...troubleLines(run), `Shard ${index}/${of} ${end}`] };
}

export function shortRef(ref: string): string {
  return /^[\da-f]{40,}$/.test(ref) ? ref.slice(0, 10) : ref;
}

const mostTests = 5;

/** A line for each test of the change that proves nothing or never ran. Neither fails the gate. */
export function testRemarks({ besidesLines, failing }: Verdict): string[] {
  const all = besidesLines.filter(
    (finding) =>
      finding.state === 'open' && !failing.includes(finding) && (finding.kind === 'idle-test' || neverRan(finding)),
  );
  return [
    ...all.slice(0, mostTests).map((finding) => `${placeOf(finding)}: ${finding.message}`),
    ...(all.length > mostTests ? [`\`unproven explain\` has ${count(all.length - mostTests, 'more such test')}.`] : []),
  ];
}

/** The figures, in a few sentences. */
export function proofSentences(
  { evidence, besidesLines, byFile, changed, outcome, floors }: Verdict,
  { tested, reused, due }: ResultCounts,
): string {
  const { tests, files } = evidence;
  const old = besidesLines.filter((finding) => finding.old === true);
  const inherited = floors.flatMap(({ advisory, atBase, label }) => (advisory && atBase ? subjectOf(label) : []));
  const unbuilt = sum(files, ({ stored }) => stored?.unbuilt ?? 0);
  // Some statements have no mutant, so the gate can hold with changed lines uncovered. A failing gate lists its gaps anyway.
  const unrun =
    changed === null || outcome !== 'holds'
      ? []
      : byFile.flat().filter(({ kind, state }) => kind === 'uncovered' && state === 'open');
  const mutants = [
    `${count(tested, 'mutant')} tested`,
    ...(reused > 0 ? [`${count(reused, 'result')} reused`] : []),
    ...(due > 0 ? [`${due} left without a verdict`] : []),
  ];
  return [
    ...(tests === null || tests.failed > 0 || hasBadRun(evidence) ? [] : [`${count(tests.passed, 'test')} passed.`]),
    `${mutants.join(', ')}${changed === null ? '' : `, for the change since ${shortRef(changed.ref)}`}.`,
    ...(unbuilt > 0 ? [`${count(unbuilt, 'mutant lies', 'mutants lie')} in code that this build leaves out.`] : []),
    ...(unrun.length > 0 ? [`No test runs the changed code at ${someOf(unrun.map(placeOf))}.`] : []),
    ...(old.length > 0 ? [`Old, as at the merge base: ${countsByKind(old)}.`] : []),
    ...(inherited.length > 0 ? [`Under its floor, as at the merge base: ${someOf(inherited)}.`] : []),
  ].join(' ');
}
