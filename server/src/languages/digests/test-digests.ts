// The digests of one file's tests. Adding a test must leave the digests of the others unchanged.
import { stableHash } from '../../base/hash';
import type { Range } from '../../base/source-text';
import type { DeclaredTest, TestDigests } from '../language';
import { contains, overlap } from '../nodes';
import { namedChildren, nodesIn, partOf, type PlainNode } from '../plain-tree';
import { codeDigest } from './code-digest';

const imports = /^(?:import|use_declaration|future_import)/;
const declarations =
  /^(?:export_statement|(?:function|class)_definition|\w+_declaration|(?:function|struct|enum|const|static|type|impl|trait|mod)_item)$/;
/** A runner calls these by their names, so adding one changes the tests beside it. */
const hookNames = /^(?:init|TestMain|pytest_\w+|pytestmark|(?:set_?up|tear_?down)\w*|load_tests|__test__)$/i;

/** `holdsProduct` means that the top-level code beside the tests is product code, as in Rust, and is left out. */
export function testDigestsOf(
  root: PlainNode,
  text: string,
  declared: readonly DeclaredTest[],
  holdsProduct: boolean,
): TestDigests {
  const tests: TestDigests['tests'][number][] = [];
  const helpers = new Set<string>();
  const leaves: DeclaredTest[] = [];
  for (const test of declared)
    if (!test.isSuite && test.example === undefined && test.range.start >= (leaves.at(-1)?.range.end ?? 0))
      leaves.push(test);

  const visit = (node: PlainNode, inside: readonly DeclaredTest[], around: string): string => {
    const children = namedChildren(node);
    const others = children.filter((child) => !inside.some(({ range }) => overlap(range, child)));
    const acting: PlainNode[] = [];
    for (const other of holdsProduct && node === root ? [] : others) {
      if (imports.test(other.type)) for (const name of importedNames(other, text)) helpers.add(name);
      else if (onlyDeclares(other, text)) helpers.add(codeDigest([other], text));
      else acting.push(other);
    }
    const context = acting.length === 0 ? around : stableHash(around, codeDigest(acting, text));
    for (const test of inside) {
      // Without a semicolon, a test's call has the same range as its statement. Unwrapping it gives one digest either
      // way.
      const own = children
        .filter((child) => contains(test.range, child))
        .flatMap((child) => (child.type === 'expression_statement' ? namedChildren(child) : child));
      if (own.length === 0) continue;
      const isTitle = (part: PlainNode): boolean => contains(test.nameRange, part);
      // The comments of a Go example say whether it runs, and what it must print.
      const output = /^func Example[^]*?(\/[/*][^]*)/.exec(textOf(test.range, text))?.[1]?.replace(/[ \t\r]/g, '');
      const digest = stableHash(context, codeDigest(own, text, undefined, isTitle) + (output ?? ''));
      tests.push({ titles: test.patterns, start: test.range.start, end: test.range.end, digest });
    }
    for (const child of children) {
      const within = inside.filter(({ range }) => contains(child, range) && !contains(range, child));
      if (within.length > 0) visit(child, within, context);
    }
    return context;
  };
  const context = visit(root, leaves, '');
  return { tests, helpers: [...helpers, context] };
}

/** Whether the code does nothing until other code uses it. */
function onlyDeclares(node: PlainNode, text: string): boolean {
  const [first] = namedChildren(node);
  const isAssignment = node.type === 'expression_statement' && first?.type === 'assignment';
  const name = isAssignment ? partOf(first, 'left') : partOf(node, 'name');
  const isAnnotated = first?.type === 'modifiers' && textOf(first, text).includes('@');
  return (isAssignment || declarations.test(node.type)) && !isAnnotated && !hookNames.test(textOf(name, text));
}

/** One digest for each imported name, since a new test often adds a name to an existing import. */
function importedNames(node: PlainNode, text: string): string[] {
  const source = partOf(node, 'source') ?? partOf(node, 'module_name');
  const from = source === undefined ? '' : codeDigest([source], text);
  const isWhole = ({ type }: PlainNode): boolean => /string|^dotted_name$|^import_spec$/.test(type);
  return nodesIn(node, (one) => !isWhole(one))
    .filter((one) => isWhole(one) || one.type === 'identifier')
    .map((one) => stableHash(from, codeDigest([one], text)));
}

function textOf(range: Range | undefined, text: string): string {
  return range === undefined ? '' : text.slice(range.start, range.end);
}
