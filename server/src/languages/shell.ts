import type { SourceText } from '../base/source-text';
import type { FunctionSite } from '../model/outline';
import { readComments, type Token } from './comments';
import type { Language, ScopedConstruct, Sites } from './language';
import { endOfLine, type Lexicon, quotedEnd, rawEnd } from './lexer';
import { contains } from './nodes';

/** A shell splits words at space alone, so `a=b` is one token and `a = b` three. */
const plainWord = /(?:[^\s;&|(){}<>"'`\\]|\\[^\r\n])+/y;
/** After a space, a lower-case name is more likely the operand of a shift: `1 << bits`. */
const hereDocument = /<<-?(?:[ \t]{1,20}(?![a-z]))?\\?["']?([A-Za-z_]\w{0,60})/y;

const lexicon: Lexicon = {
  layout: 'lines',
  triggers: Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)).join(''),
  read(text, at) {
    if (text[at] === '#' && /^[\s;]?$/.test(text.charAt(at - 1))) return -endOfLine(text, at);
    if (text[at] === "'") return rawEnd(text, at + 1, "'");
    if (text[at] === '"' || text[at] === '`') return quotedEnd(text, at + 1, text.charAt(at), 'text');
    if (text.startsWith('<<<', at)) return at + 3;
    hereDocument.lastIndex = at;
    const closer = hereDocument.exec(text)?.[1];
    if (closer !== undefined) {
      const closingLine = new RegExp(`^\\t*${closer}$`, 'gm');
      closingLine.lastIndex = at;
      return closingLine.test(text) ? closingLine.lastIndex : text.length;
    }
    plainWord.lastIndex = at;
    return plainWord.test(text) ? plainWord.lastIndex : 0;
  },
};

export const shell: Language = {
  id: 'shell',
  extensions: ['.sh', '.bash', '.zsh'],
  lexicon: () => lexicon,
  mayHoldSkip: (_file, text) => /skip/i.test(text),
  reader: { readText: readSites },
  naming: null,
};

const printsSkip = /\bskipping\b|^\W*skip(?:ped)?\b|\w-SKIP component=/i;
const endsCommand = /^(?:;|&&|\|\||[|>})]|>>|>&)$/;

function readSites(file: string, { text }: SourceText): Sites {
  const words = readComments(lexicon, text).tokens;
  const functions = functionsIn(words);
  const isCheck = /test|spec|check|smoke|e2e|verify|conformance|(?:^|[/._-])ci[/._-]/i.test(file);
  const constructs: ScopedConstruct[] = [];
  let openBranches = 0;
  for (const [index, command] of words.entries()) {
    const before = words[index - 1]?.word ?? '';
    if (command.indent < 0 && !/^(?:;|&&|\|\||[{()]|then|else|do)$/.test(before)) continue;
    if (command.word === 'if' || command.word === 'case') openBranches++;
    if (command.word === 'fi' || command.word === 'esac') openBranches--;
    if (command.word !== 'echo' && command.word !== 'printf') continue;
    let after = index + 1;
    while (words[after]?.indent === -1 && !endsCommand.test(words[after]?.word ?? '')) after++;
    const values = words.slice(index + 1, after).filter((value) => !/^-[neE]+$/.test(value.word));
    const message = values.map((value) => value.word.replace(/^(["'])([^]*)\1$/, '$2')).join(' ');
    // Installers also print "skipping", so outside a check the message counts only if the script then ends with success.
    const givesUp = /(?:^| )exit 0\b/.test(
      words
        .slice(after, after + 7)
        .map((next) => next.word)
        .join(' '),
    );
    if (!printsSkip.test(message) || !(isCheck || givesUp)) continue;
    const range = { start: command.start, end: values.at(-1)?.end ?? command.end };
    const helper = functions.findLast((site) => contains(site.range, range));
    constructs.push({
      pattern: 'print-skip',
      label: command.word,
      range,
      conditional: openBranches > 0 || helper !== undefined || isAfterAndOr(words, index),
      reason: message,
      titles: helper ? [helper.name] : [],
      scope: helper?.range ?? { start: 0, end: text.length },
      reach: helper ? 'callers' : 'within',
    });
  }
  return { tests: [], constructs, functions };
}

/** `command -v docker || { echo skipping; exit 0; }`. */
function isAfterAndOr(words: readonly Token[], index: number): boolean {
  const before = words.slice(Math.max(index - 2, 0), index).map(({ word }) => word);
  return /(?:&&|\|\|)[{(]?$/.test(before.join(''));
}

/** `name() { … }` and `function name { … }`. */
function functionsIn(words: readonly Token[]): FunctionSite[] {
  const functions: FunctionSite[] = [];
  const open: (Token | undefined)[] = [];
  for (const [index, { word, end }] of words.entries()) {
    if (word === '{') {
      const hasParentheses = words[index - 2]?.word === '(' && words[index - 1]?.word === ')';
      open.push(
        hasParentheses ? words[index - 3] : words[index - 2]?.word === 'function' ? words[index - 1] : undefined,
      );
    } else if (word === '}') {
      const name = open.pop();
      if (name) functions.push({ name: name.word, range: { start: name.start, end } });
    }
  }
  return functions.sort((a, b) => a.range.start - b.range.start);
}
