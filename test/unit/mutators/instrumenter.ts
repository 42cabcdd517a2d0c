import { Instrumenter } from '@stryker-mutator/instrumenter';
import { parse } from '@babel/parser';
import { mutant } from './support';

/** The mutants that Stryker's own instrumenter makes of a file, in its order, and the warnings that it logs. */
export async function instrument(file: string, content: string) {
  const warnings: string[] = [];
  const logger = { debug() {}, info() {}, isDebugEnabled: () => false, warn: (line: string) => warnings.push(line) };
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const { mutants } = await new Instrumenter(logger as never).instrument(
    [{ name: file, content, mutate: true }],
    options,
  );
  const lineStarts = [
    0,
    ...Array.from(content.matchAll(/\r\n|[\r\n\u2028\u2029]/g), (end) => end.index + end[0].length),
  ];
  const offset = ({ line, column }: { line: number; column: number }) => lineStarts[line] + column;
  return {
    warnings,
    mutants: mutants.map(({ id, mutatorName, location, replacement, status }) => {
      const range = { start: offset(location.start), end: offset(location.end) };
      const original = content.slice(range.start, range.end);
      return mutant({
        id,
        file,
        mutator: mutatorName,
        range,
        original,
        replacement,
        status: status ? 'ignored' : 'survived',
      });
    }),
  };
}

const layout = new Set([
  'start',
  'end',
  'loc',
  'parenStart',
  'trailingComma',
  'comments',
  'leadingComments',
  'trailingComments',
  'innerComments',
]);

/** Babel's tree without positions and comments: equal for two texts exactly when they are the same program. */
export function programOf(file: string, content: string) {
  const plugins = ['typescript', 'decorators-legacy', ...(file.endsWith('x') ? ['jsx'] : [])];
  const tree = parse(content, { sourceType: 'module', plugins: plugins as never });
  return JSON.stringify(tree, (key, value) => (layout.has(key) ? undefined : value));
}
