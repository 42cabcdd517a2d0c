import type { SourceText } from '../base/source-text';
import { componentCode, componentStatements, isComponent } from './javascript/components';
import { javascript } from './javascript/javascript';
import { languageOf } from './registry';
import { readStatements, type Statement, type StatementRules } from './statements';
import { lexiconOf } from './tokens';

/** Files of one family are measured by the same tools. Null for a file that no tool which we know measures. */
export function familyOf(file: string): string | null {
  return (isComponent(file) ? javascript : languageOf(file))?.family ?? null;
}

/** The text to compare by tokens, line for line. Ids rest on a file's lexicon, so a component's cannot learn its comments. */
export function comparableText(file: string, text: SourceText): SourceText {
  return isComponent(file) ? componentCode(text) : text;
}

export function statementsOf(file: string, text: SourceText): Statement[] {
  if (isComponent(file)) return componentStatements(text);
  return readStatements(lexiconOf(file), languageOf(file)?.statements ?? cautiousRules, text);
}

const cautiousRules: StatementRules = { ending: 'operators', runs: () => true };
