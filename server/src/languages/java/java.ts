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

export const java: Language = {
  id: 'java',
  extensions: ['.java'],
  lexicon: () => lexicon,
  mayHoldSkip: (_file, text) =>
    /[@.]\s?(?:Disabled|Enabled|Ignore)|[aA]ssum(?:e[A-Z]|ing|ption)|enabled\s*=\s*false|SkipException|TestAborted/.test(
      text,
    ),
  reader: { grammar: () => 'java', readTree: readSites },
  naming: javaNaming,
};
