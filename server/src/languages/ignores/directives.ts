/**
 * What a directive hides. `next`: the statement after it, or so many lines. `statement`: the one that it stands in, with
 * the block that this opens. `region`: all up to its `stop`.
 */
export type Reach = 'next' | 'statement' | 'line' | 'region' | 'file';

/** One way to tell a coverage tool, in a comment, to leave code out. */
export interface Directive {
  /** The family of languages that its tool measures, or null for any. */
  readonly family: string | null;
  /** A quick search that matches every text that has the directive. */
  readonly hint: RegExp;
  /** Matched against a comment's body. The group `lines` is a count of lines, and `branch` means branches alone. */
  readonly pattern: RegExp;
  readonly reach: Reach;
  /** Ends a region. Its own group `branch` must be the same as the start's. */
  readonly stop?: RegExp;
}

const script = { family: 'javascript', hint: /ignore\s+(?:next|if|else|file|start)|node:coverage/ };
const scriptTool = String.raw`(?:istanbul|[cv]8|node:coverage)\s+ignore\s+`;
const lcov = { family: null, hint: /LCOV_/ };
const lcovMarker = 'LCOV_(?:EXCL|UNREACHABLE)_(?<branch>(?:EXCEPTION_)?BR_)?';

/** Each is as lenient as the most lenient tool that reads it. The first that matches a comment counts. */
export const directives: readonly Directive[] = [
  { ...script, reach: 'next', pattern: new RegExp(String.raw`${scriptTool}next\s+(?<lines>\d+)\b`) },
  { ...script, reach: 'next', pattern: new RegExp(String.raw`^\s*${scriptTool}(?:next|(?<branch>if|else)\b)`) },
  { ...script, reach: 'file', pattern: new RegExp(String.raw`^\s*${scriptTool}file\b`) },
  {
    ...script,
    reach: 'region',
    pattern: new RegExp(String.raw`${scriptTool}start|^\s*node:coverage disable`),
    stop: new RegExp(String.raw`${scriptTool}stop|^\s*node:coverage enable`),
  },
  {
    family: 'python',
    hint: /pragma[:\s]*no/i,
    reach: 'statement',
    pattern: /(?:^|#)\s*(?:pragma|PRAGMA)[:\s]?\s*(?:no|NO)\s*(?:cover|COVER|(?<branch>branch|BRANCH))\w*/,
  },
  { family: 'go', hint: /coverage-ignore/, reach: 'statement', pattern: /coverage-ignore/ },
  { ...lcov, reach: 'line', pattern: new RegExp(`${lcovMarker}LINE`) },
  { ...lcov, reach: 'region', pattern: new RegExp(`${lcovMarker}START`), stop: new RegExp(`${lcovMarker}STOP`) },
];

/** Rust uses attributes instead of comments: `coverage(off)`, the older `no_coverage`, and tarpaulin's `cfg`. */
export const rustAttribute = {
  hint: /coverage|tarpaulin_include/,
  pattern: /(?:^|^cfg_attr\(.*[,(])(?:coverage\(off,?\)|no_coverage\b)|^cfg\(not\(tarpaulin_include\)\)/,
};
