import type { Verdict } from '../analysis/gate/verdict';
import { count } from '../base/words';
import type { Finding } from '../model/finding';
import { tallyOf } from './gaps/words';

/** What a hover and a hint add about a finding that the baseline names. */
export function baselinedNote({ old }: Finding): string {
  return `${old === true ? 'It also goes unnoticed at the merge base' : 'It is in the baseline'}, so it does not fail the gate.`;
}

/** `30 survivors, 2 unreached mutants and 1 skip`, or nothing. */
export function countsByKind(findings: readonly Finding[]): string {
  const parts = tallyOf(findings, ['survivor', 'uncovered-mutant', 'skip']);
  return [parts.slice(0, -1).join(', '), ...parts.slice(-1)].filter((part) => part !== '').join(' and ');
}

/** The summary's sentence on the baseline, or null without one. */
export function baselineSentence({ evidence: { baseline }, besidesLines, changed }: Verdict): string | null {
  if (baseline === null) return null;
  const tolerated =
    countsByKind(besidesLines.filter(({ baselined, old }) => baselined === true && old !== true)) || 'nothing';
  const others = besidesLines.filter(
    ({ state, baselined, advisory }) => state === 'open' && baselined !== true && !advisory,
  );
  return [
    `new: ${countsByKind(others) || 'nothing'}`,
    `tolerated${changed === null ? '' : ' on changed lines'}: ${tolerated}`,
    ...(changed === null ? [] : [`${count(baseline.entries, 'entry', 'entries')} in all`]),
    ...(baseline.unmatched === 0
      ? []
      : [
          `${count(baseline.unmatched, 'entry names', 'entries name')} no finding of this run, and \`unproven check --fix\` removes those that are gone`,
        ]),
  ].join('; ');
}
