import type { SourceText } from '../../base/source-text';
import { count, excerpt } from '../../base/words';
import type { MutantSite, MutantStatus, MutationFacts } from '../../model/facts';
import type { Format } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, countOf, lineOf, objectOf, optionalString, stringOf, wordOf } from '../input/shape';
import { indexOfByteColumn } from './columns';
import { filesByLine, type MutantOnLine, mutationFacts, noTests } from './mutation-facts';

/**
 * `gremlins unleash --output`. It gives only a position and a mutator, so the change is derived from the token there.
 */
export const gremlins: Format<MutationFacts> = {
  id: 'gremlins',
  kind: 'mutation',
  foundAs: /^gremlins.*\.json$/,
  names: /^gremlins\.json$/,
  recognises: (head) => hasKey(head, 1, 'go_module') || (hasKey(head, 3, 'file_name') && hasKey(head, 3, 'mutations')),
  async read(source) {
    const plan = { members: { files: { each: { shrink: mutantsOfFile } } } };
    const report = objectOf(await readJson(source, plan), 'the report');
    // Go writes an empty list as null.
    const listed = (arrayOf(report.files === null ? [] : report.files, '`files`') as GremlinsMutant[][]).flat();
    // With `--diff`, mutants outside the change are listed but not tested.
    const tested = listed.filter(({ status }) => status !== 'ignored');
    const lived = tested.filter(({ status }) => status === 'survived').length;
    const stated = typeof report.mutants_lived === 'number' ? report.mutants_lived : 0;
    const module = optionalString(report.go_module);
    return mutationFacts({
      tool: 'gremlins',
      files: filesByLine(tested, siteOf),
      roots: module === null ? [] : [module],
      // `gremlins unleash ./store` writes paths relative to that package.
      pathStyle: 'go-folder',
      subset: tested.length < listed.length,
      partial:
        stated > lived ? `\`mutants_lived\` counts ${count(stated, 'mutant')}, but the files list ${lived}` : null,
    });
  },
};

interface GremlinsMutant extends MutantOnLine {
  /** In bytes. */
  readonly column: number;
}

const statuses = new Map<unknown, MutantStatus>([
  ['KILLED', 'killed'],
  ['LIVED', 'survived'],
  ['NOT COVERED', 'uncovered'],
  ['TIMED OUT', 'timeout'],
  ['NOT VIABLE', 'invalid'],
  ['SKIPPED', 'ignored'],
  ['RUNNABLE', 'pending'],
]);

function mutantsOfFile(value: unknown): GremlinsMutant[] {
  const file = objectOf(value, 'an entry of `files`');
  const path = stringOf(file.file_name, 'the `file_name` of a file');
  return arrayOf(file.mutations, `\`mutations\` of ${excerpt(path, 200)}`).map((entry, index) => {
    const what = `mutant ${index + 1} of ${excerpt(path, 200)}`;
    const mutant = objectOf(entry, what);
    return {
      path,
      mutator: stringOf(mutant.type, `\`type\` of ${what}`),
      status: wordOf(mutant.status, `\`status\` of ${what}`, statuses),
      line: lineOf(mutant.line, `\`line\` of ${what}`),
      column: countOf(mutant.column, `\`column\` of ${what}`),
      name: null,
      description: null,
      coveredBy: noTests,
    };
  });
}

/** For each mutator, the replacement of each token. */
const changes = new Map<string, Readonly<Record<string, string>>>([
  ['ARITHMETIC_BASE', { '+': '-', '-': '+', '*': '/', '/': '*', '%': '*' }],
  ['CONDITIONALS_BOUNDARY', { '<': '<=', '<=': '<', '>': '>=', '>=': '>' }],
  ['CONDITIONALS_NEGATION', { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' }],
  ['INCREMENT_DECREMENT', { '++': '--', '--': '++' }],
  // Gremlins 0.6 really does leave `%=` as it is.
  ['INVERT_ASSIGNMENTS', { '+=': '-=', '-=': '+=', '*=': '/=', '/=': '*=', '%=': '%=' }],
  ['INVERT_BITWISE', { '&': '|', '|': '&', '^': '&', '&^': '&', '<<': '>>', '>>': '<<' }],
  ['INVERT_BWASSIGN', { '&=': '|=', '|=': '&=', '^=': '&=', '&^=': '&=', '<<=': '>>=', '>>=': '<<=' }],
  ['INVERT_LOGICAL', { '&&': '||', '||': '&&' }],
  ['INVERT_LOOPCTRL', { break: 'continue', continue: 'break' }],
  ['INVERT_NEGATIVES', { '-': '+' }],
  [
    'REMOVE_SELF_ASSIGNMENTS',
    Object.fromEntries(['+', '-', '*', '/', '%', '&', '|', '^', '&^', '<<', '>>'].map((sign) => [`${sign}=`, '='])),
  ],
]);

const goToken = /^(?:&&|\|\||\+\+|--|<-|(?:<<|>>|&\^|[-+*/%&|^<>=!])=?|(?:break|continue)\b)/;

function siteOf({ line, column, mutator }: GremlinsMutant, text: SourceText): MutantSite | null {
  const table = changes.get(mutator);
  // For a mutator newer than this table, the line is all that is known.
  if (!table) return { range: text.trimmedLine(line), replacement: null };
  const code = text.lineText(line);
  const index = indexOfByteColumn(code, column);
  const token = index === null ? undefined : goToken.exec(code.slice(index))?.[0];
  const replacement = token === undefined ? undefined : table[token];
  if (index === null || token === undefined || replacement === undefined) return null;
  const start = text.lineStart(line) + index;
  return { range: { start, end: start + token.length }, replacement };
}
