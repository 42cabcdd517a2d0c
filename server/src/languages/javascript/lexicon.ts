import { isLineBreak, isWordCharacter, type Lexicon, quotedEnd, type Scan, slashComment } from '../lexer';

export const scriptLexicon: Lexicon = {
  layout: 'free',
  endsAtLineBreak: ['return', 'yield', 'break', 'continue'],
  triggers: '/"\'`',
  read: readScript,
};

export const scriptWithJsxLexicon: Lexicon = { ...scriptLexicon, triggers: '/"\'`<', read: readWithJsx };

const inBraces = 0;
const inPlaceholder = 1;
const inTag = 2;
const inClosingTag = 3;
const inChildren = 4;

function readScript(text: string, at: number, scan: Scan): number {
  const { nesting } = scan;
  switch (text[at]) {
    case '"':
    case "'":
      return quotedEnd(text, at + 1, text.charAt(at), 'line');
    case '`':
      return templatePieceEnd(text, at + 1, nesting);
    case '/':
      return slashComment(text, at) || (expectsValue(text, scan) ? regexEnd(text, at + 1) : 0);
    case '{':
      nesting.push(inBraces);
      return 0;
    case '}':
      return nesting.pop() === inPlaceholder ? templatePieceEnd(text, at + 1, nesting) : 0;
    default:
      return 0;
  }
}

/** `<T,>(…)`, `<T extends U>(…)` and `<T>(x: T)` begin generic functions, not elements. */
const elementStart = /<(?!\w{1,40}(?:,| extends | = |>\((?:\)|\.\.\.|\w{1,40}\??[:,])))[A-Za-z_$>]/y;

function readWithJsx(text: string, at: number, scan: Scan): number {
  const mode = scan.nesting.at(-1);
  if (mode === inChildren) return readChildren(text, at, scan);
  if (mode === inTag || mode === inClosingTag) return readTag(text, at, scan.nesting);
  if (text[at] !== '<') return readScript(text, at, scan);
  elementStart.lastIndex = at;
  if (!elementStart.test(text) || !expectsValue(text, scan)) return 0;
  scan.nesting.push(inTag);
  return at + 1;
}

function readTag(text: string, at: number, nesting: number[]): number {
  switch (text[at]) {
    case '"':
    case "'":
      return text.indexOf(text.charAt(at), at + 1) + 1 || text.length;
    case '{':
      nesting.push(inBraces);
      return at + 1;
    case '<':
      // Like a closing tag, type arguments open no element.
      nesting.push(inClosingTag);
      return at + 1;
    case '>':
      if (nesting.pop() === inTag) nesting.push(inChildren);
      return at + 1;
    case '/':
      if (text[at + 1] !== '>') return slashComment(text, at);
      nesting.pop();
      return at + 2;
    default:
      return 0;
  }
}

const childText = /[ \t]+|[^ \t\r\n<{]+/y;

/** An element's text holds no comments or strings, and a space beside a tag or a brace is rendered. */
function readChildren(text: string, at: number, { nesting, previousEnd }: Scan): number {
  if (text.startsWith('</', at)) {
    nesting[nesting.length - 1] = inClosingTag;
    return at + 2;
  }
  if (text[at] === '<' || text[at] === '{') {
    nesting.push(text[at] === '<' ? inTag : inBraces);
    return at + 1;
  }
  childText.lastIndex = at;
  if (!childText.test(text)) return 0;
  const end = childText.lastIndex;
  if (text[at] !== ' ' && text[at] !== '\t') return end;
  const withinLine = previousEnd === at && !isLineBreak(text.charCodeAt(end));
  return withinLine && (/[>}]/.test(text.charAt(at - 1)) || /[<{]/.test(text.charAt(end))) ? end : -end;
}

function templatePieceEnd(text: string, from: number, nesting: number[]): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '`') return at + 1;
    else if (text[at] === '$' && text[at + 1] === '{') {
      nesting.push(inPlaceholder);
      return at + 2;
    }
  }
  return text.length;
}

const wordBeforeValue = /^(?:return|typeof|case|in|of|do|else|void|delete|throw|yield|await|default)$/;

/** Whether a slash here starts a regular expression, and `<` an element. */
function expectsValue(text: string, { previousStart, previousEnd }: Scan): boolean {
  const previous = text.slice(previousStart, previousEnd);
  if (isWordCharacter(previous.charCodeAt(previous.length - 1))) return wordBeforeValue.test(previous);
  // TypeScript's `total! / 2` divides, while `!/a/.test(text)` does not.
  if (previous === '!') return !/[\w)\]]/.test(text.charAt(previousStart - 1));
  return previous !== '++' && previous !== '--' && !/[)\]"'`]/.test(previous.slice(-1));
}

function regexEnd(text: string, from: number): number {
  let inClass = false;
  let at = from;
  for (; at < text.length && !isLineBreak(text.charCodeAt(at)); at++) {
    if (text[at] === '\\' && !isLineBreak(text.charCodeAt(at + 1))) at++;
    else if (text[at] === '[' || text[at] === ']') inClass = text[at] === '[';
    else if (text[at] === '/' && !inClass) {
      for (at++; isWordCharacter(text.charCodeAt(at)); ) at++;
      break;
    }
  }
  return Math.min(at, text.length);
}
