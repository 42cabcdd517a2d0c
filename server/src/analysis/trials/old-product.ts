// The product code as it was at the merge base, under today's tests.
import { applyEdits, type TextEdit } from '../../base/edit';
import { baseName } from '../../base/paths';
import type { Range, SourceText } from '../../base/source-text';
import { isSupportFile } from '../../languages/code';
import { ancestors, field } from '../../languages/nodes';
import { languageOf } from '../../languages/registry';
import type { Node, Syntax } from '../../languages/syntax';
import { codeOf } from '../../languages/tokens';
import { manifestNames } from '../../toolchains/layout';
import { type FileTexts, outermost } from './changed-tests';

const testData =
  /(?:^|\/)(?:testdata|test[_-]data|fixtures|snapshots|__(?:fixtures|snapshots|mocks)__)\/|(?:^|\/)tests?\.\w+$|_tests\.rs$|\.(?:snap|feature)$/;
/** Today's dependencies are what is installed, and today's settings are what finds the tests. */
const settings =
  /\.lockb?$|[-.]lock\.\w+$|^go\.(?:sum|work.*)$|^requirements.*\.txt$|^[tj]sconfig.*\.json$|^tox\.ini$|^\.|^(?:unproven.*|faults|skip-allowlist|equivalent-mutants)\.toml$/;
const prose = /\.(?:md|rst|adoc)$|^(?:LICENSE|CHANGELOG|README)\b[^.]*$/;

/** Whether a file is reverted to the merge base. That includes the product's templates, queries and other data. */
export async function isProductFile({ file, today }: FileTexts, syntax: Syntax): Promise<boolean> {
  const name = baseName(file);
  if (isSupportFile(file)) return name === 'build.rs';
  if (testData.test(file) || manifestNames.includes(name) || settings.test(name) || prose.test(name)) return false;
  if (today === null || languageOf(file)?.inlineTests !== undefined) return true;
  // Any class of Python's may turn out to be a suite, so only a test counts.
  return !(await syntax.outline(file, today)).tests.some(({ isSuite, example }) => !isSuite && example === undefined);
}

/** For a file that holds tests too: its old text with today's test code in place of its own. Null for any other. */
export async function withTodaysTests({ file, before, today }: FileTexts, syntax: Syntax): Promise<string | null> {
  if (before === null || languageOf(file)?.inlineTests === undefined) return null;
  const old = await syntax.withTree(file, before, (root) => ({
    items: testItems(file, before, root),
    ends: endsOfBlocks(root, before.text.length),
  }));
  if (old === null) return null;
  const items = (today && (await syntax.withTree(file, today, (root) => testItems(file, today, root)))) ?? [];
  const edits: TextEdit[] = [
    ...old.items.map(({ range }) => ({ ...range, text: '' })),
    // A test in a block that did not exist then has no place, and so does not load.
    ...items.flatMap(({ range, block }) => {
      const end = old.ends.get(block);
      return end === undefined ? [] : { start: end, end, text: `\n${today?.slice(range)}\n` };
    }),
  ];
  return applyEdits(before.text, edits);
}

/** Whether the two differ in more than comments and the order of their test code. */
export function differsInProduct(file: string, old: string, today: string): boolean {
  const product = (text: string): string => {
    const tests = outermost(languageOf(file)?.inlineTests?.(text) ?? []);
    const removals = tests.map((range) => ({ ...range, text: '' }));
    return codeOf(file, applyEdits(text, removals));
  };
  return product(old) !== product(today);
}

const blocks = /^(?:mod|impl|trait)_item$/;

/** The pieces of test code that are whole items, each with the name of the block around it. */
function testItems(file: string, { text }: SourceText, root: Node): { range: Range; block: string }[] {
  return outermost(languageOf(file)?.inlineTests?.(text) ?? []).flatMap((range) => {
    const first = root.descendantForIndex(range.start, range.start + 1);
    const around = first === null ? [] : ancestors(first).filter((node) => node.startIndex < range.start);
    const isItem = around.every(({ type }) => blocks.test(type) || /^(?:declaration_list|source_file)$/.test(type));
    return isItem ? { range, block: nameOfBlock(around) } : [];
  });
}

function endsOfBlocks(root: Node, length: number): Map<string, number> {
  const ends = new Map([['', length]]);
  for (const body of root.descendantsOfType('declaration_list')) {
    const name = body === null ? '' : nameOfBlock(ancestors(body));
    if (body !== null && !ends.has(name)) ends.set(name, body.endIndex - 1);
  }
  return ends;
}

function nameOfBlock(around: readonly Node[]): string {
  return around
    .filter(({ type }) => blocks.test(type))
    .map((node) => ['name', 'trait', 'type'].map((part) => field(node, part)?.text).join(' '))
    .join('\0');
}
