// The figures of a change beside those that CI pushed for its base.
import { percentOf } from '../analysis/gate/figures';
import { whyNoScore } from '../analysis/gate/mutation-reach';
import type { Verdict } from '../analysis/gate/verdict';
import type { SharedFigures } from '../model/shared';

/** A score that covers only a part of the code cannot be compared with another. */
export function figuresOf({ coverage, mutation, evidence }: Verdict): Omit<SharedFigures, 'commit' | 'at'> {
  const { tests, files } = evidence;
  return {
    coverage: coverage && { reached: coverage.reached, total: coverage.total },
    mutation: mutation && whyNoScore(files) === undefined ? { reached: mutation.reached, total: mutation.total } : null,
    tests: tests && { passed: tests.passed, skipped: tests.skipped },
  };
}

export interface Comparison {
  readonly title: string;
  readonly rows: readonly [figure: string, then: string, now: string, change: string][];
}

/** Compares with the merge base if its figures were pushed, and otherwise with the latest pushed commit. Null if there is none. */
export function againstBase(verdict: Verdict, pulled: readonly SharedFigures[] = []): Comparison | null {
  const base = pulled.find(({ commit }) => commit === verdict.changed?.commit);
  const [then, now] = [base ?? pulled[0], figuresOf(verdict)];
  if (verdict.changed === null || then === undefined) return null;
  const percent = (figure: SharedFigures['coverage']): number | undefined => (figure ? percentOf(figure) : undefined);
  const pairs = [
    ['Coverage', percent(then.coverage), percent(now.coverage), '%'],
    ['Mutation score', percent(then.mutation), percent(now.mutation), '%'],
    ['Tests passed', then.tests?.passed, now.tests?.passed, ''],
    ['Tests skipped', then.tests?.skipped, now.tests?.skipped, ''],
  ] as const;
  const rows = pairs.flatMap(([name, before, after, unit]): Comparison['rows'] => {
    if (before === undefined || after === undefined) return [];
    const shown = (value: number): string => String(Math.round(value * 100) / 100);
    const change =
      before === after ? 'none' : `${after > before ? '+' : '−'}${shown(Math.abs(after - before))}${unit && ' points'}`;
    return [[name, shown(before) + unit, shown(after) + unit, change]];
  });
  const commit = then.commit.slice(0, 7);
  const title = base ? `Against the base, ${commit}` : `Against ${commit}, the latest commit with results from CI`;
  return rows.length === 0 ? null : { title, rows };
}
