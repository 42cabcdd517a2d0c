import type { Enclosing } from '../../languages/enclosing';
import type { Finding, Mutant } from '../../model/finding';
import { isCodeKind } from '../../model/kinds';
import { firstLineOf, lastLineOf } from '../../model/line-finding';
import { familyOfMutant } from '../explain/explain';
import { type Explanation, families } from '../explain/explanations';
import type { Concern } from '../ranking';
import { type FileFacts, hitsIn, isUnreached, statementStart } from './file-facts';

/** What is at stake in a finding. `within` is the function that it lies in, where the file has been parsed. */
export function concernOf(finding: Finding, facts: FileFacts, within: Enclosing | null): Concern {
  const { kind, mutant } = finding;
  if (!isCodeKind(kind)) return 'project';
  if (kind === 'skip' || kind === 'ignored' || kind === 'idle-test') return kind;
  if (kind === 'uncovered' || isUnreached(finding, facts)) {
    if (within !== null && neverRuns(finding, within, facts)) return 'never-called';
    return liesInLogging(finding, facts) ? 'message' : 'unreached';
  }
  if (mutant === undefined) return 'branch';
  if (replacesBody(mutant, within)) return 'body';
  const family = familyOfMutant(mutant);
  if (liesInLogging(finding, facts) || isProse(finding, family, facts)) return 'message';
  if (family === families.boundary) return 'boundary';
  return logic.has(family) ? 'logic' : 'value';
}

const logic = new Set<Explanation | null>([
  families.negation,
  families.comparison,
  families.alwaysTrue,
  families.alwaysFalse,
  families.condition,
  families.logic,
  families.arithmetic,
  families.bits,
  families.assignment,
  families.step,
  families.sign,
  families.arm,
  families.loop,
]);

function replacesBody({ mutator, range, replacement }: Mutant, within: Enclosing | null): boolean {
  if (mutator === 'FnValue') return true;
  if (within === null || range?.end !== within.range.end) return false;
  return /^(?:\{\s*\}|\(\) => undefined)$/.test(replacement ?? '');
}

function neverRuns(finding: Finding, within: Enclosing, { coverage }: FileFacts): boolean {
  if (finding.outdated) return false;
  if (finding.mutant !== undefined && replacesBody(finding.mutant, within)) return true;
  // The line that declares a function runs when its file is loaded.
  const hits = coverage === null ? [] : hitsIn(coverage, Math.min(within.first + 1, within.last), within.last);
  return hits.length > 0 && hits.every((amount) => amount === 0);
}

const logCall =
  /^\s*(?:(?:[\w$]+(?:\.|::))*_?(?:console|s?log|logger|logging|tracing|warnings|System\.(?:out|err))(?:\.|::)\w+!?|(?:trace|debug|info|warn|error|e?print(?:ln)?|dbg)!|fmt\.Print\w*|print|debug)\s*\(/i;

const longestLogCall = 8;

/** Whether every line of the finding belongs to a logging call. */
function liesInLogging(finding: Finding, facts: FileFacts): boolean {
  const { text } = facts;
  if (text === null || finding.span === null) return false;
  const logs = (line: number): boolean => line >= 1 && logCall.test(text.lineText(line).slice(0, 200));
  const first = firstLineOf(finding);
  // Finding the statements takes a pass over the file, which most findings can do without.
  if (!Array.from({ length: longestLogCall }, (_, up) => first - up).some(logs)) return false;
  for (let line = first; line <= lastLineOf(finding); line++) if (!logs(statementStart(facts, line))) return false;
  return true;
}

/** Whether the mutant changes a message for people, such as an error's, rather than a key or name that code compares. */
function isProse(finding: Finding, family: Explanation | null, { text }: FileFacts): boolean {
  if (family !== families.string && family !== families.value) return false;
  const line = text?.lineText(firstLineOf(finding)) ?? '';
  const before = line.slice(0, (finding.span?.start.column ?? 1) - 1).slice(-200);
  return /^f?["'`].*\w \w/.test(finding.mutant?.original ?? '') || /\b(?:throw new|raise) [\w.]+\(/.test(before);
}
