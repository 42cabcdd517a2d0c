// The answers of `unproven try`, in plain text.
import { excerpt, someOf } from '../base/words';
import type { Answer, Fault, FaultResult, RevertedOutcome, RevertResult, TrialVerdict } from '../model/trial';

const verdictWords: Readonly<Record<TrialVerdict, string>> = {
  noticed: 'Noticed',
  'not-noticed': 'Not noticed',
  'no-verdict': 'No verdict',
};

export const revertedWords: Readonly<Record<RevertedOutcome, string>> = {
  red: 'fails on the old code',
  unloadable: 'cannot load or compile on the old code, which is weaker evidence',
  green: 'passes anyway',
  'not-run': 'not run: it was skipped, or the runner did not find it',
};

const mostTests = 20;

function faultWords({ original, replacement }: Fault): string {
  const before = `\`${excerpt(original)}\``;
  return replacement.trim() === '' ? `${before} is removed` : `${before} becomes \`${excerpt(replacement)}\``;
}

/** The whole verdict on one line. */
export function faultSentence({ verdict, message, tests }: FaultResult): string {
  return `${verdictWords[verdict]}: ${tests.length === 0 ? message : `${message.slice(0, -1)}: ${someOf(tests)}.`}`;
}

export function faultLines(result: FaultResult): string[] {
  const { fault, line, verdict, message, tests } = result;
  return [
    `${fault.file}${line === null ? '' : `:${line}`}: ${faultWords(fault)}`,
    `${verdictWords[verdict]}: ${message}`,
    ...tests.slice(0, mostTests).map((name) => `  ${excerpt(name, 200)}`),
    ...(tests.length > mostTests ? [`  and ${tests.length - mostTests} more`] : []),
    ...detailLines(result),
  ];
}

export function revertLines(result: RevertResult): string[] {
  const { tests, reverted } = result;
  return [
    ...(reverted.length === 0 ? [] : [`Put back in a copy: ${someOf(reverted)}`]),
    ...tests.map(
      ({ file, span, name, outcome }) => `${file}:${span.start.line}: ${excerpt(name, 200)}: ${revertedWords[outcome]}`,
    ),
    ...answerLines(result),
  ];
}

export function answerLines(answer: Answer): string[] {
  return [answerSentence(answer), ...detailLines(answer)];
}

export function answerSentence({ verdict, message }: Answer): string {
  return verdict === 'no-verdict' ? `${verdictWords[verdict]}: ${message}` : message;
}

function detailLines({ notes, output }: Answer): string[] {
  return [...notes, ...(output.length === 0 ? [] : ['The last lines were:', ...output.map((line) => `  ${line}`)])];
}
