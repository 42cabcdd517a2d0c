import { count } from '../base/words';
import type { RetestedMutant, RetestOutcome, RetestProblem, RetestReport } from '../model/retest';

/** The result in a few sentences, with no output of the tool. */
export function retestSentences({ mutants, others, warnings }: RetestReport): string {
  const [only, second] = mutants;
  const amount = (among: readonly RetestedMutant[], wanted: RetestOutcome): number =>
    among.filter(({ outcome }) => outcome === wanted).length;
  const [killed, survived, notRun] = [
    amount(mutants, 'killed'),
    amount(mutants, 'survived'),
    amount(mutants, 'not-run'),
  ];
  const causes = [...new Set(mutants.filter(({ outcome }) => outcome === 'not-run').map(({ message }) => message))];
  const tally = [
    `${killed} killed`,
    `${survived} still undetected`,
    ...(notRun > 0 ? [`${notRun} without a verdict`] : []),
  ];
  const sentences =
    only === undefined
      ? ['There is no open mutant to re-test.']
      : second === undefined
        ? [only.message]
        : [`${count(mutants.length, 'mutant')}: ${tally.join(', ')}.`, ...causes.slice(0, 1)];
  const [alsoKilled, alsoMissed] = [amount(others, 'killed'), amount(others, 'survived')];
  if (alsoKilled > 0) sentences.push(`The run also killed ${count(alsoKilled, 'other mutant')}.`);
  if (alsoMissed > 0) sentences.push(`It also found ${count(alsoMissed, 'other mutant')} undetected.`);
  return [...sentences, ...warnings].join(' ');
}

/** The result for a notification. That may appear minutes after the request, so a single mutant is named with its place. */
export function retestNotice(report: RetestReport): string {
  const [only, second] = report.mutants;
  const sentences = retestSentences(report);
  if (only === undefined || second !== undefined || only.outcome === 'not-run') return sentences;
  return `${only.file ?? '?'}${only.line === null ? '' : `:${only.line}`}, ${only.change}. ${sentences}`;
}

/** A line for each mutant, unless there is only one. */
export function retestRows({ mutants, others, problems }: RetestReport): string[] {
  const labels = { killed: 'killed', survived: 'undetected', 'not-run': 'no verdict' };
  const all = [...mutants, ...others];
  return (all.length > 1 ? all : []).map(({ id, outcome, file, line, change, message }) => {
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
