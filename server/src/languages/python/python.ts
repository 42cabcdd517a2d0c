import { baseName } from '../../base/paths';
import type { Language } from '../language';
import { endOfLine, isLineBreak, type Lexicon, quotedEnd } from '../lexer';
import { mayHideNamesake } from './namesakes';
import { pythonNaming } from './naming';
import { pythonPieces } from './pieces';
import { readSites } from './sites';
import { skipName } from './skips';

const stringOpening = /([a-z]{0,2})("""|'''|"|')/iy;

const lexicon: Lexicon = {
  layout: 'blocks',
  triggers: '#\\"\'rbfutRBFUT',
  read(text, at) {
    if (text[at] === '#') return -endOfLine(text, at);
    if (text[at] === '\\') {
      return isLineBreak(text.charCodeAt(at + 1)) ? -(at + (text.startsWith('\r\n', at + 1) ? 3 : 2)) : 0;
    }
    stringOpening.lastIndex = at;
    const [, prefix = '', quote] = stringOpening.exec(text) ?? [];
    if (quote === undefined || !/^[rbfut]*$/i.test(prefix)) return 0;
    const end = quotedEnd(text, stringOpening.lastIndex, quote, quote.length === 3 ? 'text' : 'line');
    // A placeholder may hold the string's own quote, and then a `#` further on may be no comment.
    const stopsInPlaceholder = /[ft]/i.test(prefix) && hasOpenBrace(text.slice(at, end));
    return stopsInPlaceholder ? endOfLine(text, end) : end;
  },
};

export const python: Language = {
  id: 'python',
  extensions: ['.py'],
  lexicon: () => lexicon,
  family: 'python',
  testNames: /^conftest\.py$/,
  buildScripts: /^setup\.py$/,
  neverBuilt: /\.py$/,
  statements: { ending: 'line', runs: (code) => !isDocstring(code) },
  testStarts: /^[ \t]*(?:async )?def (test\w*)\(/gm,
  mayHoldSkip: (file, text) =>
    mayHideNamesake(file, text) ||
    ((text.includes('kip') || text.includes('xfail')) && skipName.test(text)) ||
    text.includes('collect_ignore') ||
    text.includes('ignore_collect') ||
    (text.includes('parametrize') && /[,=]\s*(?:\[[\s]*[\]#]|\(\s*[)#])/.test(text)),
  reader: {
    grammar: () => 'python',
    readTree: readSites,
    pieces: (file, text) =>
      baseName(file) === 'conftest.py' || mayHideNamesake(file, text) ? null : pythonPieces(lexicon, text),
  },
  naming: pythonNaming,
};

function isDocstring(code: string): boolean {
  return (
    /^[ru]?["']/i.test(code) && lexicon.read(code, 0, { nesting: [], previousStart: 0, previousEnd: 0 }) === code.length
  );
}

function hasOpenBrace(literal: string): boolean {
  const single = literal.replaceAll('{{', '');
  return single.lastIndexOf('{') > single.lastIndexOf('}');
}
