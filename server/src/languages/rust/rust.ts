import { readComments } from '../comments';
import type { Language } from '../language';
import { endOfLine, isWordCharacter, type Lexicon, quotedEnd, rawEnd } from '../lexer';
import { attributesMatching } from './attributes';
import { featureGate } from './features';
import { rustNaming } from './naming';
import { readSites } from './sites';

const rawOpening = /[bc]?r(#{0,100})"/y;
const character = /'(?:\\[^\n][^'\n]{0,10}|[^\\\n])'/uy;

const lexicon: Lexicon = {
  layout: 'free',
  triggers: '/"\'rbc',
  read(text, at) {
    if (text[at] === '/') return text[at + 1] === '/' ? -endOfLine(text, at) : nestedComment(text, at);
    if (text[at] === '"') return quotedEnd(text, at + 1, '"', 'text');
    if (text[at] === "'") {
      // Without its closing quote it is a lifetime or a label.
      character.lastIndex = at;
      return character.test(text) ? character.lastIndex : 0;
    }
    if (isWordCharacter(text.charCodeAt(at + 2)) && text[at + 1] !== '"') return 0;
    rawOpening.lastIndex = at;
    const hashes = rawOpening.exec(text)?.[1];
    return hashes === undefined ? 0 : rawEnd(text, rawOpening.lastIndex, `"${hashes}`);
  },
};

/** Attributes of code that is compiled only for tests. `cfg(any(test, …))` is not one, since that code may ship. */
const onlyForTests =
  /^cfg\((?:test,?|all\((?:(?:[^()]|\([^()]*\))*,)?test(?:,.*)?\))\)$|^(?:\w+::)*(?:test|rstest|bench)(?:\(|$)/;

export const rust: Language = {
  id: 'rust',
  extensions: ['.rs'],
  lexicon: () => lexicon,
  family: 'rust',
  testNames: /^tests\.rs$/,
  buildScripts: /^build\.rs$/,
  inlineTestMark: '#[test]',
  inlineTests(text) {
    if (!/test\s*[\](),]|bench\]/.test(text)) return [];
    return attributesMatching(onlyForTests, readComments(lexicon, text).tokens).map(({ item }) => item);
  },
  neverBuilt: /\.rs$/,
  statements: {
    ending: 'semicolon',
    armMarks: ['=>'],
    // Only the bodies of functions, closures and macros are measured.
    runs: (code, within) => [code, ...within].some((own) => /(?:^| )fn .*[^;]$|^macro_rules |\||\w ! [({]/s.test(own)),
  },
  mayHoldSkip: (_file, text) =>
    /\bignore\b/.test(text) ||
    (text.includes('print') && /skip/i.test(text)) ||
    (text.includes('test') && featureGate.test(text)),
  testStarts: /#\[(?:\w+::)?test\][^{};]{0,400}?\bfn (\w+)\(/g,
  reader: { grammar: () => 'rust', readTree: readSites },
  naming: rustNaming,
};

function nestedComment(text: string, start: number): number {
  if (text[start + 1] !== '*') return 0;
  const bracket = /\/\*|\*\//g;
  bracket.lastIndex = start;
  let depth = 0;
  for (let found = bracket.exec(text); found !== null; found = bracket.exec(text)) {
    depth += found[0] === '/*' ? 1 : -1;
    if (depth === 0) return -bracket.lastIndex;
  }
  return text.length;
}
