import { countUpTo } from '../../base/collections';
import { words } from '../excerpt';
import { captures } from '../titles';
import { type Layout, matchesInCode } from './lines';
import { skipName } from './skips';

const skipOrParameters = new RegExp(String.raw`${skipName.source}|\bparametrize\b`, 'g');
const boundName = new RegExp(
  String.raw`\bas[\s\\]+(${words.source})|(${words.source})[\s\\]*[=:]|${words.source}`,
  'g',
);
const owner = new RegExp(String.raw`(${words.source})[\s\\]*\.|${words.source}`, 'g');

/** In order, the offsets of all that may be a skip, and of the imports that may decide whether it is one. */
export function needsIn(text: string, layout: Layout): number[] {
  const { lines } = layout;
  const starts = lines.map(({ start }) => start);
  const lineAt = (offset: number): number => countUpTo(starts, offset) - 1;
  const codeOf = (line: number): string => text.slice(lines[line]?.codeStart, starts[line + 1]);
  const skips = matchesInCode(text, layout, skipOrParameters);
  const skipLines = [...new Set(skips.map(lineAt))];

  // `needs_db = pytest.mark.skipif(…)` outside all functions and classes, and `import skip as later` anywhere.
  const isInDefinition = (line: number): boolean => {
    while (line > 0 && lines[line]?.indent !== 0) line--;
    return /^(?:@|(?:async|def|class)\s)/.test(codeOf(line));
  };
  const aliases = skipLines
    .filter((line) => /\bimport\b/.test(codeOf(line)) || !isInDefinition(line))
    .flatMap((line) => [...codeOf(line).matchAll(boundName)].flatMap(([, as, assigned]) => as ?? assigned ?? []));
  const uses =
    aliases.length === 0 ? [] : matchesInCode(text, layout, new RegExp(`(?<!\\w)(?:${aliases.join('|')})(?!\\w)`, 'g'));

  const owners = new Set(skipLines.flatMap((line) => captures(codeOf(line), owner)));
  const imports = matchesInCode(text, layout, /\bimport\b/g).filter((offset) => {
    const code = codeOf(lineAt(offset));
    return code.includes('*') || code.match(words)?.some((word) => owners.has(word));
  });
  return [...skips, ...uses, ...imports].sort((a, b) => a - b);
}
