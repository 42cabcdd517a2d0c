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
  reader: { grammar: () => 'javascript', readTree: readSites },
  naming: javascriptNaming,
};

export const typescript: Language = {
  ...javascript,
  id: 'typescript',
  extensions: ['.ts', '.tsx', '.mts', '.cts'],
  lexicon: (file) => (file.endsWith('.tsx') ? scriptWithJsxLexicon : scriptLexicon),
  reader: { grammar: (file) => (file.endsWith('.tsx') ? 'tsx' : 'typescript'), readTree: readSites },
};
