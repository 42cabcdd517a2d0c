/**
 * JavaScript without its comments. Stryker prints a replacement from the syntax tree, with the comments attached to
 * it, so a suppression written beside a mutant would otherwise change what the mutant is.
 */
export function withoutComments(code: string): string {
  if (!code.includes('/*') && !code.includes('//')) return code;
  const kept: string[] = [];
  /** For each open brace, whether it belongs to a template's `${`. */
  const braces: boolean[] = [];
  let from = 0;
  let lastCode = -1;
  for (let at = 0; at < code.length; at++) {
    const character = code.charAt(at);
    const commentEnd = character === '/' ? endOfComment(code, at) : -1;
    if (commentEnd >= 0) {
      kept.push(code.slice(from, at));
      from = commentEnd;
      at = commentEnd - 1;
      continue;
    }
    if (character === '"' || character === "'") at = endOfQuoted(code, at);
    else if (character === '/' && startsRegex(code.slice(Math.max(lastCode - 7, 0), lastCode + 1))) {
      at = endOfQuoted(code, at);
    } else if (character === '{') braces.push(false);
    else if (character === '`' || (character === '}' && braces.pop())) {
      at = endOfTemplateText(code, at);
      if (code[at] === '{') braces.push(true);
    }
    if (character.trim() !== '') lastCode = at;
  }
  if (kept.length === 0) return code;
  const pieces = [...kept, code.slice(from)].map((piece) => piece.trim()).filter((piece) => piece !== '');
  const touches = (index: number): boolean => /[([]/.test(pieces[index - 1]?.at(-1) ?? '(');
  return pieces.map((piece, index) => (touches(index) || /^[)\],;.]/.test(piece) ? piece : ` ${piece}`)).join('');
}

function endOfComment(code: string, at: number): number {
  // The printer puts space before a line comment, which tells it from an address in JSX text.
  const isLineComment = code[at + 1] === '/' && /^[\s([{]?$/.test(code.charAt(at - 1));
  if (!isLineComment && code[at + 1] !== '*') return -1;
  const end = code.indexOf(isLineComment ? '\n' : '*/', at + 2);
  return end < 0 ? code.length : end + (isLineComment ? 1 : 2);
}

function startsRegex(before: string): boolean {
  return /(?:^|[(,=:[!&|?{;+*%>~^-]|\b(?:return|typeof|case))$/.test(before);
}

/** A string or a regular expression. Neither goes past its line. */
function endOfQuoted(code: string, opening: number): number {
  const quote = code[opening];
  let inClass = false;
  let at = opening + 1;
  for (; at < code.length && code[at] !== '\n' && (inClass || code[at] !== quote); at++) {
    if (code[at] === '\\') at++;
    else if (quote === '/' && (code[at] === '[' || code[at] === ']')) inClass = code[at] === '[';
  }
  return at;
}

/** The closing backtick, or the brace of the next `${`. */
function endOfTemplateText(code: string, opening: number): number {
  for (let at = opening + 1; at < code.length; at++) {
    if (code[at] === '\\') at++;
    else if (code[at] === '`') return at;
    else if (code.startsWith('${', at)) return at + 1;
  }
  return code.length;
}
