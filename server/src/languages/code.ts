import { baseName } from '../base/paths';
import type { SourceText } from '../base/source-text';
import type { ReportedTest } from '../model/facts';
import { componentCode, componentStatements, isComponent } from './javascript/components';
import { javascript } from './javascript/javascript';
import { languageOf, languages } from './registry';
import { readStatements, type Statement, type StatementRules } from './statements';
import { lexiconOf } from './tokens';

/** Files of one family are measured by the same tools. Null for a file that no tool which we know measures. */
export function familyOf(file: string): string | null {
  return (isComponent(file) ? javascript : languageOf(file))?.family ?? null;
}

const testFolder = /(?:^|\/)(?:tests?|__tests__|spec|e2e|benches)\//;
const testName = /^test_|(?:_test|\.test|\.spec)\.\w+$/;
const declarationsOrSettings = /\.(?:d|config|conf)\.\w+$/;

/** Whether the whole file is test code, judged by its path alone. */
export function isTestCode(file: string): boolean {
  const name = baseName(file);
  const { testNames, testFolders } = languageOf(name) ?? {};
  return (
    testFolder.test(file) || testName.test(name) || testNames?.test(name) === true || testFolders?.test(file) === true
  );
}

/** Whether a file holds tests, declarations or a tool's settings, which nobody measures. */
export function isSupportFile(file: string): boolean {
  const name = baseName(file);
  return isTestCode(file) || declarationsOrSettings.test(name) || languageOf(name)?.buildScripts?.test(name) === true;
}

/** Whether a file is of the kind that coverage and mutation tools measure. */
export function isMeasurable(file: string): boolean {
  return familyOf(file) !== null && !isSupportFile(file);
}

export function mayHoldTests(file: string, text: string): boolean {
  const mark = languageOf(file)?.inlineTestMark;
  return isSupportFile(file) || (mark !== undefined && text.includes(mark));
}

const groupsThatArePaths = [...new Set(languages.flatMap(({ naming }) => naming?.groupIsPath ?? []))];

/** The file that a report says a test is in. */
export function pathOfTest({ path, group }: ReportedTest): string | null {
  return path ?? (group !== null && groupsThatArePaths.some((pattern) => pattern.test(group)) ? group : null);
}

/** The text to compare by tokens, line for line. A component's comments are removed here, since its lexicon keeps them. */
export function comparableText(file: string, text: SourceText): SourceText {
  return isComponent(file) ? componentCode(text) : text;
}

export function statementsOf(file: string, text: SourceText): Statement[] {
  if (isComponent(file)) return componentStatements(text);
  return readStatements(lexiconOf(file), languageOf(file)?.statements ?? cautiousRules, text);
}

const cautiousRules: StatementRules = { ending: 'operators', runs: () => true };
