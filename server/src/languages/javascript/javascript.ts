import type { Language } from '../language';
import { mayHoldSkip } from './hints';
import { scriptLexicon, scriptWithJsxLexicon } from './lexicon';
import { javascriptNaming } from './naming';
import { readSites } from './sites';
import { scriptStatements } from './statements';

export const javascript: Language = {
  id: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  lexicon: () => scriptWithJsxLexicon,
  family: 'javascript',
  statements: scriptStatements,
  mayHoldSkip,
  testStarts: /(?<![.\w])(?:it|test)\(\s*(?:'([^'\\\n]*)'|"([^"\\\n]*)"|`([^`$\\\n]*)`)\s*,/g,
  reader: { grammar: () => 'javascript', readTree: readSites },
  naming: javascriptNaming,
};

export const typescript: Language = {
  ...javascript,
  id: 'typescript',
  extensions: ['.ts', '.tsx', '.mts', '.cts'],
  neverBuilt: /(?<!\.d)\.tsx?$/,
  lexicon: (file) => (file.endsWith('.tsx') ? scriptWithJsxLexicon : scriptLexicon),
  reader: { grammar: (file) => (file.endsWith('.tsx') ? 'tsx' : 'typescript'), readTree: readSites },
};

/** The names that the source of a compiled JavaScript file may have. */
export function sourceTwinsOf(path: string): string[] {
  const [, stem, letter] = /^(.*)\.([cm]?)js$/.exec(path) ?? [];
  return stem === undefined ? [] : [`${stem}.${letter}ts`, `${stem}.tsx`];
}
