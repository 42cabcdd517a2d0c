import type { SourceText } from '../base/source-text';
import type { FunctionSite } from '../model/outline';
import type { Language, ScopedConstruct, Sites } from './language';
import { endOfLine, lex, type Lexicon, quotedEnd, rawEnd } from './lexer';

/** A shell splits words at space alone, so `a=b` is one token and `a = b` three. */
const word = /(?:[^\s;&|(){}<>"'`\\]|\\[^\r\n])+/y;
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
    word.lastIndex = at;
    return word.test(text) ? word.lastIndex : 0;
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

interface Word {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly startsLine: boolean;
}

const printsSkip = /\bskipping\b|^\W*skip(?:ped)?\b|\w-SKIP component=/i;
const endsCommand = /^(?:;|&&|\|\||[|>})]|>>|>&)$/;

function readSites(file: string, { text }: SourceText): Sites {
  const words: Word[] = [];
  lex(
    lexicon,
    text,
    0,
    0,
    (start, end, indent) => words.push({ text: text.slice(start, end), start, end, startsLine: indent >= 0 }) > 0,
  );
  const functions = functionsIn(words);
  const isCheck = /test|spec|check|smoke|e2e|verify|conformance|(?:^|[/._-])ci[/._-]/i.test(file);
  const constructs: ScopedConstruct[] = [];
  let openBranches = 0;
  for (const [index, command] of words.entries()) {
    const before = words[index - 1]?.text ?? '';
    if (!command.startsLine && !/^(?:;|&&|\|\||[{()]|then|else|do)$/.test(before)) continue;
    if (command.text === 'if' || command.text === 'case') openBranches++;
    if (command.text === 'fi' || command.text === 'esac') openBranches--;
    if (command.text !== 'echo' && command.text !== 'printf') continue;
    let after = index + 1;
    while (words[after]?.startsLine === false && !endsCommand.test(words[after]?.text ?? '')) after++;
    const values = words.slice(index + 1, after).filter((value) => !/^-[neE]+$/.test(value.text));
    const message = values.map((value) => value.text.replace(/^(["'])([^]*)\1$/, '$2')).join(' ');
    // Installers also print "skipping", so outside a check the message counts only if the script then ends with success.
    const givesUp = /(?:^| )exit 0\b/.test(
      words
        .slice(after, after + 7)
        .map((next) => next.text)
        .join(' '),
    );
    if (!printsSkip.test(message) || !(isCheck || givesUp)) continue;
    const range = { start: command.start, end: values.at(-1)?.end ?? command.end };
    const helper = functions.findLast((site) => site.range.start <= range.start && range.end <= site.range.end);
    constructs.push({
      pattern: 'print-skip',
      label: command.text,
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
function isAfterAndOr(words: readonly Word[], index: number): boolean {
  const before = words.slice(Math.max(index - 2, 0), index).map(({ text }) => text);
  return /(?:&&|\|\|)[{(]?$/.test(before.join(''));
}

/** `name() { … }` and `function name { … }`. */
function functionsIn(words: readonly Word[]): FunctionSite[] {
  const functions: FunctionSite[] = [];
  const open: (Word | undefined)[] = [];
  for (const [index, { text, end }] of words.entries()) {
    if (text === '{') {
      const hasParentheses = words[index - 2]?.text === '(' && words[index - 1]?.text === ')';
      open.push(
        hasParentheses ? words[index - 3] : words[index - 2]?.text === 'function' ? words[index - 1] : undefined,
      );
    } else if (text === '}') {
      const name = open.pop();
      if (name) functions.push({ name: name.text, range: { start: name.start, end } });
    }
  }
  return functions.sort((a, b) => a.range.start - b.range.start);
}
