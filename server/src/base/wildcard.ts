// Users' patterns are matched without regular expressions, which could backtrack for minutes on `*a*a*a*a*b`.

export type Matcher = (text: string) => boolean;

/** A step consumes one item, or is null and consumes any number. */
type PatternStep<Item> = ((item: Item) => boolean) | null;

/** Python's case-sensitive `fnmatch`: `*` crosses `/`, and a literal `[`, `*` or `?` is `[[]`, `[*]` or `[?]`. */
export function fnmatch(pattern: string): Matcher {
  const { prefix, rest } = splitFnmatch(pattern);
  if (rest === '') return (text) => text === prefix;
  if (rest === '*') return (text) => text.startsWith(prefix);
  const steps = tokensOf(rest).map(characterStep);
  return (text) => text.startsWith(prefix) && matchSteps(steps, Array.from(text.slice(prefix.length)));
}

/** The text that every match of an `fnmatch` pattern starts with, and the pattern from its first wildcard on. */
export function splitFnmatch(pattern: string): { prefix: string; rest: string } {
  if (!/[*?[]/.test(pattern)) return { prefix: pattern, rest: '' };
  const tokens = tokensOf(pattern);
  const wildcard = tokens.findIndex((token) => /^(?:[*?]$|\[(?![*?[]\]$).)/s.test(token));
  const literal = wildcard < 0 ? tokens : tokens.slice(0, wildcard);
  return {
    prefix: literal.map((token) => (token.length === 3 ? token[1] : token)).join(''),
    rest: tokens.slice(literal.length).join(''),
  };
}

/** The `fnmatch` pattern that matches this text and no other. */
export function escapeFnmatch(text: string): string {
  return text.replace(/[*?[]/g, '[$&]');
}

/** A path glob: `*` stays within a folder, `**` is any number of folders, and `{a,b}` is a choice. */
export function glob(pattern: string): Matcher {
  const choices = expandBraces(pattern).map((choice) =>
    choice
      .split('/')
      .filter((segment) => segment !== '' && segment !== '.')
      .map((segment) => (segment === '**' ? null : fnmatch(segment))),
  );
  return (path) => {
    const segments = path === '' ? [] : path.split('/');
    return choices.some((steps) => matchSteps(steps, segments));
  };
}

/** Matches a path that one of the globs names, or that lies in a folder that one names. */
export function globsOrFolders(patterns: readonly string[]): Matcher {
  const matchers = patterns.map((pattern) => glob(`${pattern}/**`));
  return (path) => matchers.some((matches) => matches(path));
}

export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

const mostChoices = 256;

function expandBraces(pattern: string): string[] {
  let choices = [pattern];
  for (;;) {
    const next = choices.flatMap((choice) => {
      const group = /\{([^{}]*)\}/.exec(choice);
      if (group === null) return [choice];
      const rest = choice.slice(group.index + group[0].length);
      return (group[1] ?? '').split(',').map((option) => choice.slice(0, group.index) + option + rest);
    });
    if (next.length > mostChoices || next.every((choice, index) => choice === choices[index])) return choices;
    choices = next;
  }
}

/** One character or one bracket set each. A set's first member may be `]`, and a `[` that is never closed is literal. */
function tokensOf(pattern: string): string[] {
  const closable = pattern.lastIndexOf(']') + 1;
  const tokens = pattern.slice(0, closable).match(/\[(?:!|(?!!))[^][^\]]*\]|[^]/gu) ?? [];
  return [...tokens, ...Array.from(pattern.slice(closable))];
}

function characterStep(token: string): PatternStep<string> {
  if (token === '*') return null;
  if (token === '?') return () => true;
  if (token.length < 3) return (character) => character === token;
  const negated = token[1] === '!';
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/gu)].map(
    ([, low = '', high = low]) => ({
      low: low.codePointAt(0) ?? 0,
      high: high.codePointAt(0) ?? 0,
    }),
  );
  return (character) => {
    const code = character.codePointAt(0) ?? 0;
    return ranges.some(({ low, high }) => low <= code && code <= high) !== negated;
  };
}

/** Only the latest star is ever retried, so the time is at most steps × items. */
function matchSteps<Item>(steps: readonly PatternStep<Item>[], items: readonly Item[]): boolean {
  let step = 0;
  let item = 0;
  let star = -1;
  let starItem = 0;
  while (item < items.length) {
    const current = steps[step];
    if (current === null) {
      star = step++;
      starItem = item;
    } else if (current?.(items[item] as Item) === true) {
      step++;
      item++;
    } else if (star < 0) {
      return false;
    } else {
      step = star + 1;
      item = ++starItem;
    }
  }
  return steps.slice(step).every((rest) => rest === null);
}
