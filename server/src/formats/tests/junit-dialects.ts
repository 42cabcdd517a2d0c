import type { LoggedLine, ReportedTest } from '../../model/facts';
import { optionalLine } from '../input/shape';
import type { Attributes } from '../input/xml';
import { goLoggedLines } from './go-output';

/** The language that a root element, a suite or a property implies, if any. */
export function languageOfElement(element: string, attributes: Attributes): string | null {
  const name = attributes.name ?? '';
  if (element === 'property') return name === 'go.version' ? 'go' : name === 'java.version' ? 'java' : null;
  if (name === 'pytest' || name === 'pytest tests' || hasPytestOrder(attributes)) return 'python';
  if (/^(?:(?:vitest|jest) tests|Mocha Tests)$/.test(name)) return 'typescript';
  if (name === 'nextest-run' || (element === 'testsuites' && attributes.uuid !== undefined)) return 'rust';
  if (/^(?:cucumber|godog)/i.test(name)) return 'gherkin';
  return attributes['xsi:noNamespaceSchemaLocation']?.includes('surefire') ? 'java' : null;
}

/** GoogleTest, CTest, godog and others report a failure or a skip in an attribute, with or without a child element. */
export function outcomeIn({ status, result, skipped, ignored, disabled }: Attributes): 'skipped' | 'failed' | null {
  if ((status ?? result ?? skipped ?? ignored ?? disabled) === undefined) return null;
  const says = (words: RegExp): boolean => words.test(status ?? '') || words.test(result ?? '');
  if (says(/^(?:fail(?:ed|ure)?|error)$/i)) return 'failed';
  const isFlagged = [skipped, ignored, disabled].some((flag) => /^(?:true|1)$/i.test(flag ?? ''));
  return isFlagged || says(/^(?:skip(?:ped)?|disabled|ignored|suppressed|not_?(?:run|executed))$/i) ? 'skipped' : null;
}

const pytestOrder = ['name', 'errors', 'failures', 'skipped', 'tests', 'time'];

/** pytest's suite can be renamed, but no other runner writes its attributes in this order. */
function hasPytestOrder(attributes: Attributes): boolean {
  if (attributes.hostname === undefined && attributes.timestamp === undefined) return false;
  const order = Object.keys(attributes);
  return pytestOrder.every((name, index) => order[index] === name);
}

/** pytest-rerunfailures writes each failed attempt as a test that passed. pytest gives no two tests one name. */
export function withoutPytestReruns(tests: readonly ReportedTest[]): ReportedTest[] {
  const keyOf = ({ group, name }: ReportedTest): string => `${group} ${name}`;
  const last = new Map<string, ReportedTest>();
  for (const test of tests) if (test.language === 'python') last.set(keyOf(test), test);
  return tests.filter(
    (test) => test.language !== 'python' || test.outcome !== 'passed' || last.get(keyOf(test)) === test,
  );
}

/** The runner's reason for a skip, and the places that it printed. `annotation` is Playwright's `skip` or `fixme` property. */
export function explainSkip(
  message: string,
  body: string,
  annotation: string,
): Pick<ReportedTest, 'reason' | 'logged'> {
  if (message === '' && body === '') return { reason: annotation.trim() || null, logged: [] };
  const printed = `${message}\n${body}`;
  if (printed.includes('--- SKIP: ') || printed.includes('=== RUN ')) {
    const logged = goLoggedLines(printed);
    return { reason: logged.at(-1)?.message || null, logged };
  }
  const python = pythonPlace(body.trim());
  if (python) {
    const reason = message === 'collection skipped' || message === '' ? python.message : message;
    return { reason: /^(?:unconditional skip|Skipped)?$/.test(reason) ? null : reason, logged: [python] };
  }
  // node:test writes "true" for a skip without a reason, and JUnit 5 describes the annotation.
  const given = message === 'true' || message.endsWith(' is @Disabled') ? '' : withoutAssumptionWords(message);
  const thrown = /^[\w.$]+(?:Exception|Error)(?:: (.*))?/.exec(body.trim());
  const reason = annotation || given || (thrown ? withoutAssumptionWords(thrown[1] ?? '') : body.trim());
  return { reason: reason.trim() || null, logged: [] };
}

/**
 * Why a scenario is a skip, whatever else its test case says; null for any other test. godog reports such a step as an
 * error, even under a scenario that it calls passed. Cucumber writes a failure, and the step's fate only in the output.
 */
export function unrunStep(status: string, problems: readonly Attributes[], output: string): string | null {
  const fates = /^(?:pending|undefined|skipped)$/;
  if (status === 'failed') return null;
  const [first] = problems;
  if (first && problems.every(({ type }) => fates.test(type ?? ''))) {
    const step = /^Step (.*?)(?:: TODO: write pending definition)?$/.exec(first.message ?? '')?.[1];
    return step === undefined ? `a step is ${first.type}` : `the step "${step}" is ${first.type}`;
  }
  if (status === 'pending' || status === 'undefined') return `a step is ${status}`;
  if (!first || /\.\.(?:failed|ambiguous)\s*$/m.test(output)) return null;
  const fate = /\.\.(pending|undefined)\s*$/m.exec(output);
  if (!fate) return null;
  let end = fate.index;
  while (output[end - 1] === '.') end--;
  return `the step "${output.slice(output.lastIndexOf('\n', end) + 1, end).trim()}" is ${fate[1]}`;
}

function withoutAssumptionWords(message: string): string {
  return message.replace(/^Assumption failed(?:: (?:assumption is not (?:true|false)$)?|$)/, '');
}

/** `/abs/test_a.py:17: reason`, or for a whole module `('/abs/test_a.py', 3, 'Skipped: reason')`. */
function pythonPlace(body: string): LoggedLine | null {
  const isTuple = /^\(['"]/.test(body);
  const place = (isTuple ? /\.py['"], (\d{1,7}), ['"](?:Skipped: )?/ : /\.py:(\d{1,7}):(?: |$)/).exec(body);
  const line = optionalLine(Number(place?.[1]));
  if (!place || line === null) return null;
  const path = body.slice(isTuple ? 2 : 0, place.index + '.py'.length);
  const message = body.slice(place.index + place[0].length, isTuple ? -2 : undefined);
  const unescaped = (text: string): string => (isTuple ? text.replace(/\\([\\'"])/g, '$1') : text);
  return path.includes('\n') ? null : { path: unescaped(path), line, message: unescaped(message) };
}
