/** Directives for other tools, which do not count as a reason. */
const otherDirectives = [
  /@(?:preserve|license|ts-[\w-]+)/,
  /\bnoqa(?::\s*\w+(?:,\s*\w+)*)?/,
  /\b(?:type|pyright|ty|pyrefly):\s*ignore(?:\[[^\]]*\])?/,
  /\b(?:pylint|ruff|mypy|fmt|isort):\s*[\w=-]+(?:,\s*[\w-]+)*/,
  /\bpragma:?\s*no\s*\w+/,
  /\b(?:nolint|nosec)(?::[\w,-]+)?/,
  /\b(?:eslint|oxlint|biome|prettier)-(?:disable|ignore)[\w-]*(?: [\w@/-]+(?:, ?[\w@/-]+)*)?/,
  /\b(?:istanbul|[cv]8|node:coverage)\s+(?:ignore\s+\w+|disable|enable)/,
  /\bLCOV_\w+|\bcoverage-ignore/,
];
const anyOtherDirective = new RegExp(otherDirectives.map(({ source }) => source).join('|'), 'gi');

/** The words of a comment that are meant for people, on one line. */
export function reasonIn(comment: string): string {
  return comment
    .replace(anyOtherDirective, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<= )(?:#|\/\/|\*) /g, '')
    .replace(/^[^\p{L}\p{N}`"'(]+/u, '')
    .replace(/(?<![\s#*/-])[\s#*/-]+$/, '');
}
