import type { Language } from '../language';
import { type Lexicon, quotedEnd, slashComment } from '../lexer';
import { javaNaming } from './naming';
import { readSites } from './sites';

const lexicon: Lexicon = {
  layout: 'free',
  triggers: '/"\'',
  read(text, at) {
    if (text[at] === '/') return slashComment(text, at);
    if (text.startsWith('"""', at)) return quotedEnd(text, at + 3, '"""', 'text');
    return quotedEnd(text, at + 1, text.charAt(at), 'line');
  },
};

const isInterface = /(?:^| )interface /;

export const java: Language = {
  id: 'java',
  extensions: ['.java'],
  lexicon: () => lexicon,
  family: 'java',
  testNames: /Tests?\.java$/,
  neverBuilt: /\.java$/,
  statements: {
    ending: 'semicolon',
    runs: (code, within) =>
      !/^(?:(?:@ .* )?package|import|(?:open )?module) /.test(within[0] ?? code) &&
      !isInterface.test(code) &&
      !(isInterface.test(within.at(-1) ?? '') && !/ = .*\(|\{$/.test(code)),
  },
  mayHoldSkip: (_file, text) =>
    /[@.]\s?(?:Disabled|Enabled|Ignore)|[aA]ssum(?:e[A-Z]|ing|ption)|enabled\s*=\s*false|SkipException|TestAborted/.test(
      text,
    ),
  testStarts: /@Test\b[^{};]{0,400}?\bvoid (\w+)\(/g,
  reader: { grammar: () => 'java', readTree: readSites },
  naming: javaNaming,
};
