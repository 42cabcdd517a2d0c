import type { Language } from '../language';
import { endOfLine, type Lexicon, quotedEnd, rawEnd, slashComment } from '../lexer';
import { goNaming } from './naming';
import { goPieces, skipCall } from './pieces';
import { readSites } from './sites';

const lexicon: Lexicon = {
  layout: 'free',
  endsAtLineBreak: ['return', 'break', 'continue'],
  triggers: '/"\'`',
  read(text, at) {
    // A directive such as `//go:embed` changes the program.
    if (text[at] === '/') return text.startsWith('//go:', at) ? endOfLine(text, at) : slashComment(text, at);
    return text[at] === '`' ? rawEnd(text, at + 1, '`') : quotedEnd(text, at + 1, text.charAt(at), 'line');
  },
};

export const go: Language = {
  id: 'go',
  extensions: ['.go'],
  lexicon: () => lexicon,
  family: 'go',
  folderIsPackage: true,
  neverBuilt: /\.go$/,
  statements: {
    ending: 'operator',
    // Only the bodies of functions are measured.
    runs: (code, [outermost = code]) => !outermost.startsWith('type ') && /(?:^| )func /.test(outermost),
  },
  mayHoldSkip: (file, text) =>
    ((text.includes('Skip') || text.includes('Short(')) && skipCall.test(text)) ||
    (file.endsWith('_test.go') && /go:build|\+build/.test(text)),
  testStarts: /^func (Test(?!Main\b|[a-z])\w*)\(/gm,
  reader: { grammar: () => 'go', readTree: readSites, pieces: (_file, text) => goPieces(lexicon, text) },
  naming: goNaming,
};
