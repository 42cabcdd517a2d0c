import { scriptLexicon, scriptWithJsxLexicon } from '../../languages/javascript/lexicon';
import { lex } from '../../languages/lexer';

/**
 * JavaScript without its comments. Stryker prints a replacement from the syntax tree, with the comments attached to
 * it, so a suppression written beside a mutant would otherwise change what the mutant is.
 */
export function withoutComments(code: string): string {
  if (!code.includes('/*') && !code.includes('//')) return code;
  let kept = '';
  let done = 0;
  // Where no element is closed, `<T>` is a TypeScript cast.
  lex(/<\/|\/>/.test(code) ? scriptWithJsxLexicon : scriptLexicon, code, 0, 0, (start, end) => {
    const [gap, token] = [code.slice(done, start), code.slice(start, end)];
    if (gap.trim() === '') kept += gap;
    else if (!'(['.includes(kept.at(-1) ?? '(') && !/^[)\],;.]/.test(token)) kept += ' ';
    kept += token;
    done = end;
  });
  return kept;
}
