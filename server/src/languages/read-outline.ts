import type { Node, Parser, Point } from '@vscode/tree-sitter-wasm';
import { countUpTo } from '../base/collections';
import type { Range, SourceText } from '../base/source-text';
import { isTestCode } from './code';
import { type Condition, Conditions, conditionByIndent } from './conditions';
import { testDigestsOf } from './digests/test-digests';
import { unitsOf } from './digests/units';
import { Excerpt } from './excerpt';
import { withFingerprints } from './fingerprints';
import type { FileOutline, ScopedConstruct, Sites, TextReader, TreeReader } from './language';
import type { OutlineJob } from './outline-jobs';
import { plainTree } from './plain-tree';
import { languageOf } from './registry';
import { wordsIn } from './code-words';

export function outlineOfText(job: OutlineJob, reader: TextReader): FileOutline {
  return outlineOf(job, reader.readText(job.file, job.text), (construct) => conditionByIndent(construct, job.text));
}

export function outlineOfTree(job: OutlineJob, reader: TreeReader, parser: Parser): FileOutline | null {
  return (
    (job.extent === 'skips' ? readExcerpt(job, reader, parser) : null) ??
    parse(parser, job.text, null, (root) => readTree(job, reader, root).outline)
  );
}

/** Grows the excerpt until it has all that its constructs use. Null if the whole file must be parsed instead. */
function readExcerpt(job: OutlineJob, reader: TreeReader, parser: Parser): FileOutline | null {
  const { file, text } = job;
  // Our lexer ends a line at a lone carriage return, and the grammars do not.
  const pieces = /\r(?!\n)/.test(text.text) ? null : reader.pieces?.(file, text.text);
  if (!pieces) return null;
  const excerpt = new Excerpt(text.text, pieces);
  // A long chain of definitions could take a round for each link.
  for (let round = 0; round < 4; round++) {
    // How the parser recovers from an error depends on all that is around it.
    const read = parse(parser, text, excerpt.ranges, (root) => (root.hasError ? null : readTree(job, reader, root)));
    if (read === null) return null;
    const titles = new Set(read.outline.constructs.flatMap((construct) => construct.titles));
    const grew = [excerpt.addNamesakes(titles), excerpt.addDefinitions(read.namesSought)];
    if (!grew.includes(true)) return read.outline;
  }
  return null;
}

/** Parses all of a text, or `only` some ranges of it. The tree is freed when `use` returns. */
export function parse<T>(parser: Parser, text: SourceText, only: Range[] | null, use: (root: Node) => T): T | null {
  const pointAt = (offset: number): Point => {
    const { line, column } = text.positionAt(offset);
    return { row: line - 1, column: column - 1 };
  };
  const includedRanges = only?.map(({ start, end }) => ({
    startIndex: start,
    endIndex: end,
    startPosition: pointAt(start),
    endPosition: pointAt(end),
  }));
  // After each gap the parser copies kilobytes of input, so each slice stops at the end of its range. Nodes later get
  // their text from this same callback, so the limit is lifted after parsing.
  let ends = only?.map(({ end }) => end) ?? [];
  const textFrom = (offset: number): string => text.text.slice(offset, ends[countUpTo(ends, offset)]);
  const tree = parser.parse(textFrom, null, { includedRanges });
  ends = [];
  if (tree === null) return null;
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

function readTree(
  job: OutlineJob,
  reader: TreeReader,
  root: Node,
): { outline: FileOutline; namesSought: ReadonlySet<string> } {
  const conditions = new Conditions(root);
  const outline = outlineOf(job, reader.readTree(root, job.file, job.text), (construct) => conditions.of(construct));
  const { namesSought } = conditions;
  if (job.extent !== 'digests') return { outline, namesSought };
  const [tree, { text }] = [plainTree(root), job.text];
  const holdsProduct = !isTestCode(job.file) && languageOf(job.file)?.inlineTests !== undefined;
  const units = unitsOf(tree, text, outline.functions);
  const digests = { units, ...testDigestsOf(tree, text, outline.tests, holdsProduct) };
  return { outline: { ...outline, digests }, namesSought };
}

function outlineOf(
  { file, text }: OutlineJob,
  sites: Sites,
  conditionOf: (construct: ScopedConstruct) => Condition,
): FileOutline {
  const constructs = withFingerprints(file, text, sites, conditionOf);
  return { ...sites, constructs, printsMarker: printsMarker(file, text, sites) };
}

const marker = /\w-SKIP(?: component=|["'`])/;

/**
 * Whether the file is a helper that prints skip markers. One that only quotes a marker, and has other skips, is not.
 */
function printsMarker(file: string, text: SourceText, sites: Sites): boolean {
  if (!text.text.includes('-SKIP')) return false;
  return (
    wordsIn(file, text.text).some((word) => marker.test(word.text)) &&
    sites.constructs.every(({ reach, range }) => reach === 'callers' || marker.test(text.slice(range)))
  );
}
