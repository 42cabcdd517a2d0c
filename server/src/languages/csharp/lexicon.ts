import { endOfLine, type Lexicon, quotedEnd, rawEnd, slashComment } from '../lexer';

export const lexicon: Lexicon = {
  layout: 'free',
  triggers: '/"\'@$#',
  read(text, at) {
    if (text[at] === '/') return slashComment(text, at);
    if (text[at] !== '#') return literalEnd(text, at, 0);
    // A region's title is free text and changes no code. Any other directive is one token.
    const end = endOfLine(text, at);
    return /^#\s*(?:end)?region\b/.test(text.slice(at, end)) ? -end : end;
  },
};

const opening = /(\$*@?\$*)("{3,}|")/y;
const deepestHole = 20;

/** The end of the string or character literal that starts here, including its interpolations; 0 if none starts here. */
function literalEnd(text: string, at: number, depth: number): number {
  if (text[at] === "'") return quotedEnd(text, at + 1, "'", 'line');
  opening.lastIndex = at;
  const [whole, prefix = '', quotes = ''] = opening.exec(text) ?? [];
  if (whole === undefined) return 0;
  const isVerbatim = prefix.includes('@');
  if (quotes.length > 1 && !isVerbatim) return rawEnd(text, at + whole.length, quotes);
  let holes = 0;
  for (let next = at + prefix.length + 1; next < text.length; next++) {
    const character = text.charAt(next);
    if (holes > 0) {
      if (character === '{' || character === '}') holes += character === '{' ? 1 : -1;
      else if ('"\'@$'.includes(character) && depth < deepestHole)
        next = Math.max(literalEnd(text, next, depth + 1) - 1, next);
    } else if (character === '"') {
      if (!isVerbatim || text[++next] !== '"') return isVerbatim ? next : next + 1;
    } else if (character === '{' && prefix.includes('$')) {
      if (text[next + 1] === '{') next++;
      else holes = 1;
    } else if (!isVerbatim && character === '\\') next++;
    else if (!isVerbatim && (character === '\n' || character === '\r')) return next;
  }
  return text.length;
}
