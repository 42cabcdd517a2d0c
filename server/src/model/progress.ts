import { count } from '../base/words';

/** How to tell from a mutation tool's output how far it has got. */
export interface ProgressSigns {
  /** Matches a line that gives any of the running totals, as groups named `tested`, `total` and `survived`. */
  readonly totals?: RegExp;
  /** Matches the line about one tested mutant, with a group named `survived` if no test noticed it. */
  readonly verdict?: RegExp;
}

/** Takes a tool's lines, and says `12 of 40 mutants, 3 survive` whenever that changes. */
export function progressReader(signs: ProgressSigns | undefined, say: (words: string) => void): (line: string) => void {
  let [tested, survived, total, said] = [0, 0, 0, ''];
  return (line) => {
    const [totals, verdict] = [signs?.totals?.exec(line)?.groups, signs?.verdict?.exec(line)];
    if (totals === undefined && !verdict) return;
    tested = Number(totals?.tested ?? tested) + (verdict ? 1 : 0);
    survived = Number(totals?.survived ?? survived) + (verdict?.groups?.survived === undefined ? 0 : 1);
    total = Number(totals?.total ?? total);
    const amount =
      total === 0 || tested === 0 ? count(tested || total, 'mutant') : `${tested} of ${count(total, 'mutant')}`;
    const words = tested === 0 ? amount : `${amount}, ${survived} ${survived === 1 ? 'survives' : 'survive'}`;
    if (words !== said) say((said = words));
  };
}
