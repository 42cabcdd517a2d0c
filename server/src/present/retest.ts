import { count } from '../base/words';
import type { RetestedMutant, RetestOutcome, RetestProblem, RetestReport } from '../model/retest';

const nothingToRetest = 'There is no open mutant to re-test.';

/** The result in a few sentences, with no output of the tool. */
export function retestSentences({ mutants, warnings }: RetestReport): string {
  const sentences = mutants.length > 1 ? tallySentences(mutants) : [mutants[0]?.message ?? nothingToRetest];
  return [...sentences, ...warnings].join(' ');
}

function tallySentences(mutants: readonly RetestedMutant[]): string[] {
  const having = (wanted: RetestOutcome): RetestedMutant[] => mutants.filter(({ outcome }) => outcome === wanted);
  const notRun = having('not-run');
  const tally = `${count(mutants.length, 'mutant')}: ${having('killed').length} killed, ${having('survived').length} still undetected`;
  return notRun[0] === undefined ? [`${tally}.`] : [`${tally}, ${notRun.length} without a verdict.`, notRun[0].message];
}

/** The result for a notification. That may appear minutes after the request, so a single mutant is named with its place. */
export function retestNotice(report: RetestReport): string {
  const [only, second] = report.mutants;
  const sentences = retestSentences(report);
  if (only === undefined || second !== undefined || only.outcome === 'not-run') return sentences;
  return `${only.file ?? '?'}${only.line === null ? '' : `:${only.line}`}, ${only.change}. ${sentences}`;
}

/** A line for each mutant, unless there is only one. */
export function retestRows({ mutants, problems }: RetestReport): string[] {
  const labels = { killed: 'killed', survived: 'undetected', 'not-run': 'no verdict' };
  return (mutants.length > 1 ? mutants : []).map(({ id, outcome, file, line, change, message }) => {
    const cause = outcome === 'not-run' && !problems.some((one) => one.message === message) ? ` ${message}` : '';
    return `${labels[outcome].padEnd(10)}  ${id}  ${file ?? '?'}${line === null ? '' : `:${line}`}  ${change}.${cause}`;
  });
}

/** `said` is what the user has been told already. */
export function problemLines({ message, log, folder, command }: RetestProblem, said: string): string[] {
  return [
    ...(said.includes(message) ? [] : [message]),
    ...(log.length === 0 ? [] : ['It ended with:', ...log]),
    folder === '' ? 'To run it yourself:' : `To run it yourself, in ${folder}:`,
    `  ${command}`,
  ];
}
