import { wordsIn } from '../../languages/code-words';

/**
 * The whole argument that a mutmut mutant removes, or null when `removed` is no argument with its comma.
 *
 * The mutant starts where the two versions first differ, so dropping the first of `self.a, self.b` removes `a, self.`.
 * What follows the comma is then also how the lost argument begins. Ids rest on that range, so only its words change.
 */
export function removedArgument(removed: string): string | null {
  const words = wordsIn('removed.py', removed);
  const tokens = words.map(({ text }) => text);
  const [comma, ...others] = outerCommas(tokens);
  if (comma === undefined || others.length > 0) return null;
  // A lambda's parameters and the arm of a `match` have commas of their own.
  if (tokens.slice(0, comma).includes('lambda') || /^[ \t]*case\b/m.test(removed)) return null;
  const code = (from: number, to: number): string =>
    from < to ? removed.slice(words[from]?.start, words[to - 1]?.end) : '';
  const [beginning, rest] = [code(comma + 1, tokens.length), code(0, comma)];
  return (needsSpace(beginning, rest) ? `${beginning} ${rest}` : beginning + rest).trim();
}

/** The indexes of the commas in the fewest brackets. The tokens may close brackets that they did not open. */
function outerCommas(tokens: readonly string[]): number[] {
  let [depth, least] = [0, 0];
  let commas: number[] = [];
  for (const [at, token] of tokens.entries()) {
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (depth < least) [least, commas] = [depth, []];
    if (token === ',' && depth === least) commas.push(at);
  }
  return commas;
}

/** The space at the cut is in neither part. An operator gets one if it has one on its other side. */
function needsSpace(left: string, right: string): boolean {
  if (/[,:]$/.test(left)) return true;
  if (/[-+*/%@&|^~<>=!]$/.test(left)) return /[^\s,:]\s+[-+*/%@&|^~<>=!]+$/.test(left);
  if (/^[-+*/%@&|^~<>=!]/.test(right)) return /^[-+*/%@&|^~<>=!]+\s/.test(right);
  return !/[.([{]$/.test(left) && !/^[.,:()[\]{}]/.test(right);
}
