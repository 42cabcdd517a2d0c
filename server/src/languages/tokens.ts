import { lex, type Lexicon, quotedEnd } from './lexer';
import { languageOf } from './registry';

/** The snippet's tokens joined by one space, so without comments. */
export function codeOf(file: string, snippet: string, lexicon = lexiconOf(file)): string {
  let code = '';
  lex(lexicon, snippet, 0, 0, (start, end) => {
    code += code === '' ? snippet.slice(start, end) : ` ${snippet.slice(start, end)}`;
  });
  return snippet.includes('\r') ? code.replace(/\r\n?/g, '\n') : code;
}

export function lexiconOf(file: string): Lexicon {
  return languageOf(file)?.lexicon(file) ?? cautiousLexicon;
}

/** The lexicon used for finding ids. Never add an extension: stripping its comments would change released ids. */
export function idLexiconOf(file: string): Lexicon {
  return /\.(?:feature|go|java|[cm]?[jt]s|[jt]sx|py|rs|sh|bash|zsh)$/.test(file) ? lexiconOf(file) : cautiousLexicon;
}

/** For a language that we do not know: nothing is a comment, and line breaks, nesting and quoted space all count. */
const cautiousLexicon: Lexicon = {
  layout: 'blocks',
  triggers: '"\'`',
  read: (text, at) => quotedEnd(text, at + 1, text.charAt(at), 'line'),
};
