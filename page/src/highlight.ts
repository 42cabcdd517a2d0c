import Prism from 'prismjs/components/prism-core.js';
import 'prismjs/components/prism-clike.js';
import 'prismjs/components/prism-javascript.js';
import 'prismjs/components/prism-typescript.js';
import 'prismjs/components/prism-python.js';
import 'prismjs/components/prism-go.js';
import 'prismjs/components/prism-rust.js';
import 'prismjs/components/prism-java.js';
import 'prismjs/components/prism-kotlin.js';
import 'prismjs/components/prism-csharp.js';
import 'prismjs/components/prism-toml.js';

// Otherwise it looks through the page for code to rewrite.
Prism.manual = true;

const grammars: readonly [RegExp, string][] = [
  [/\.[cm]?jsx?$/, 'javascript'],
  [/\.(?:[cm]?ts|tsx)$/, 'typescript'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
  [/\.kts?$/, 'kotlin'],
  [/\.cs$/, 'csharp'],
  [/\.toml$/, 'toml'],
];

/** A larger file is shown plain, since colouring it would hold the page up. */
const longestColoured = 400_000;

export interface Piece {
  readonly text: string;
  readonly type: string;
}

/** Each line as its pieces. */
export function highlighted(path: string, source: string): Piece[][] {
  const grammar = Prism.languages[grammars.find(([ending]) => ending.test(path))?.[1] ?? ''];
  const text = source.replace(/\r\n?/g, '\n');
  const lines: Piece[][] = [[]];
  const add = (stream: Prism.TokenStream, type: string): void => {
    if (Array.isArray(stream)) for (const token of stream) add(token, type);
    else if (typeof stream !== 'string') add(stream.content, stream.type);
    else
      for (const [at, piece] of stream.split('\n').entries()) {
        if (at > 0) lines.push([]);
        if (piece !== '') lines.at(-1)?.push({ text: piece, type });
      }
  };
  add(grammar === undefined || text.length > longestColoured ? text : Prism.tokenize(text, grammar), '');
  return lines.length > 1 && lines.at(-1)?.length === 0 ? lines.slice(0, -1) : lines;
}
