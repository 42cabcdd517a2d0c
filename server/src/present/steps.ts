import { groupBy } from '../base/collections';
import { folderLabel } from '../base/paths';
import { commandLine } from '../base/command-line';
import type { ReportKind } from '../model/facts';
import type { Invocation, LeftOut, RunResult, Step } from '../model/run';

export const reportKindWords: Readonly<Record<ReportKind, string>> = {
  coverage: 'coverage',
  mutation: 'mutation',
  tests: 'test results',
};

/** `vitest, in web: test results and coverage`. */
export function stepHeading({ tool, folder, kinds }: Step): string {
  const what = kinds.length === 0 ? '' : `: ${kinds.map((kind) => reportKindWords[kind]).join(' and ')}`;
  return `${tool}, in ${folderLabel(folder)}${what}`;
}

/** `Running the tests in web`. */
export function doingWords({ tool, folder, kinds }: Step): string {
  const what = kinds.includes('mutation')
    ? `Testing mutants${tool === 'Unproven' ? '' : ` with ${tool}`}`
    : 'Running the tests';
  return folder === '' ? what : `${what} in ${folder}`;
}

/** As it would be typed in a POSIX shell. `OUT` stands for the step's folder in the record. */
export function invocationLine({ words, env = {}, output }: Invocation, { into }: Step): string {
  const short = (text: string): string => (into === '' ? text : text.replaceAll(into, 'OUT'));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${commandLine([value])}`);
  const redirection =
    output === undefined
      ? []
      : [output.appends ? '>>' : '>', commandLine([short(output.file)]), ...(output.withErrors ? ['2>&1'] : [])];
  return [...variables, commandLine(words.map(short)), ...redirection].join(' ');
}

/** A step's heading, its commands, and anything that would keep them from running or measuring. */
export function stepLines(step: Step): string[] {
  const obstacle = (step.obstacle ?? step.whyUnmeasured)?.split('\n') ?? [];
  const commands = step.commands.map((command) => invocationLine(command, step));
  if (commands.length === 0) commands.push("Its own mutants, with the project's tests in a copy");
  const heading = stepHeading(step) + (step.mayBeCovered ? ', unless the package around it runs its tests' : '');
  return [heading, ...[...commands, ...obstacle].map((line) => `  ${line}`)];
}

/** What became of each step. */
export function runLines({ steps, leftOut, notes }: RunResult): string[] {
  const own = steps.flatMap(({ step, message }) => [
    stepHeading(step),
    ...message.split('\n').map((line) => `  ${line}`),
  ]);
  return [...own, ...leftOutLines(leftOut), ...notes];
}

export function leftOutLines(leftOut: readonly LeftOut[]): string[] {
  return [...groupBy(leftOut, ({ reason }) => reason)].map(
    ([reason, alike]) =>
      `Left out: ${[...new Set(alike.map(({ folder }) => folderLabel(folder)))].join(', ')}: ${reason}.`,
  );
}

/** A summary for a notification: the first line of the message of up to three steps with the run's outcome. */
export function runSentence({ outcome, steps, notes }: RunResult): string {
  const told = steps.filter((one) => one.outcome === outcome).slice(0, 3);
  const firstLine = (message: string): string =>
    message.replace(/(:)?\n[^]*/, (_, colon?: string) => (colon === undefined ? '' : ' (see the log).'));
  return [...told.map(({ step, message }) => `${step.tool}: ${firstLine(message)}`), ...notes].join(' ');
}
