import { onceForEach } from '../base/collections';

/**
 * What the lexer needs to know of a language. When in doubt, it should treat text as code, never as comment or space.
 */
export interface Lexicon {
  /** `free`: line breaks mean nothing. `lines`: they end statements. `blocks`: as `lines`, and indentation nests. */
  readonly layout: 'free' | 'lines' | 'blocks';
  /** Words after which a line break ends the statement even in a `free` layout, such as `return`. */
  readonly endsAtLineBreak?: readonly string[];
  /** The characters at which `read` is called. While `Scan.nesting` is not empty, it is called at every character. */
  readonly triggers: string;
  /** The end of the literal that starts here, the negated end of a comment, or 0 for an ordinary token. */
  read(text: string, at: number, scan: Scan): number;
}

export interface Scan {
  /** The lexicon's own record of open templates and the like. */
  readonly nesting: number[];
  previousStart: number;
  previousEnd: number;
}

/** Called for each token. `indent` is -1 unless it is the first on its line. Returning false stops the lexer. */
type TokenSink = (start: number, end: number, indent: number, nested: boolean) => unknown;

const wordCharacters = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));
const operatorCharacters = asciiSet('<>=!&|+-*/%^.:?');
const longOperator =
  />>>=?|\.\.[.=]?|[=!]==?|(?:<<|>>|\*\*|&&|\|\||\?\?|\/\/|&\^)=?|\+\+|--|[-=]>|<-|::|\?\.|[-+*/%&|^<>:]=/y;

const triggersOf = onceForEach(({ triggers }: Lexicon) => asciiSet(triggers));

/** Reads tokens from `from`, which is the text's start or the end of a token that left nothing open. */
export function lex(lexicon: Lexicon, text: string, from: number, previousStart: number, sink: TokenSink): void {
  const triggers = triggersOf(lexicon);
  const scan: Scan = { nesting: [], previousStart, previousEnd: from };
  let lineStart = from === 0 ? 0 : -1;
  let at = from;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    const nested = scan.nesting.length > 0;
    let end = nested || triggers[code] === 1 ? lexicon.read(text, at, scan) : 0;
    if (end < 0) {
      // A line break after a backslash continues the line.
      for (; at < -end; at++) if (isLineBreak(text.charCodeAt(at)) && code !== 92) lineStart = at + 1;
    } else if (end === 0 && isSpace(code)) {
      at++;
      if (isLineBreak(code)) lineStart = at;
    } else {
      if (end === 0) end = plainTokenEnd(text, at, code);
      if (sink(at, end, lineStart < 0 ? -1 : indentAt(text, lineStart), nested) === false) return;
      scan.previousStart = at;
      scan.previousEnd = end;
      lineStart = -1;
      at = end;
    }
  }
}

export function isWordCharacter(code: number): boolean {
  return code > 127 || wordCharacters[code] === 1;
}

export function isLineBreak(code: number): boolean {
  return code === 10 || code === 13;
}

export function endOfLine(text: string, from: number): number {
  let at = from;
  while (at < text.length && !isLineBreak(text.charCodeAt(at))) at++;
  return at;
}

/** The offset after `closer`, with backslash escapes. An unclosed literal takes the rest of its line or text. */
export function quotedEnd(text: string, from: number, closer: string, extent: 'line' | 'text'): number {
  const first = closer.charCodeAt(0);
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 92) at += text.startsWith('\r\n', at + 1) ? 2 : 1;
    else if (code === first && text.startsWith(closer, at)) return at + closer.length;
    else if (extent === 'line' && isLineBreak(code)) return at;
  }
  return text.length;
}

/** The offset after `closer`, without escapes. */
export function rawEnd(text: string, from: number, closer: string): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

/** `Lexicon.read` for a slash in the C family. A comment that is never closed counts as code. */
export function slashComment(text: string, at: number): number {
  if (text[at + 1] === '/') return -endOfLine(text, at);
  if (text[at + 1] !== '*') return 0;
  const close = text.indexOf('*/', at + 2);
  return close < 0 ? text.length : -(close + 2);
}

function plainTokenEnd(text: string, start: number, code: number): number {
  let at = start + 1;
  if (isWordCharacter(code)) {
    while (at < text.length && isWordCharacter(text.charCodeAt(at))) at++;
    const isFraction = isDigit(code) && text[at] === '.' && isDigit(text.charCodeAt(at + 1));
    if (isFraction) for (at++; isWordCharacter(text.charCodeAt(at)); ) at++;
    return at;
  }
  if (operatorCharacters[code] !== 1 || operatorCharacters[text.charCodeAt(at)] !== 1) return at;
  longOperator.lastIndex = start;
  return longOperator.test(text) ? longOperator.lastIndex : at;
}

function indentAt(text: string, lineStart: number): number {
  let indent = 0;
  for (let at = lineStart; ; at++) {
    const code = text.charCodeAt(at);
    if (code === 32) indent++;
    else if (code === 9) indent += 8 - (indent % 8);
    else return indent;
  }
}

function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13);
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function asciiSet(characters: string): Uint8Array {
  const set = new Uint8Array(128);
  for (let at = 0; at < characters.length; at++) set[characters.charCodeAt(at)] = 1;
  return set;
}
