// When two definitions share a name, Python keeps the last, and no report mentions the first.
import type { Node } from '@vscode/tree-sitter-wasm';
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { DeclaredTest, ScopedConstruct } from '../language';
import { contains, rangeOf } from '../nodes';

const collected = /^test.*\.py$|_test\.py$/;

/** A cheap search: whether a test's name comes twice in the file or in one class, or a class's name twice. */
export function mayHideNamesake(file: string, text: string): boolean {
  if (!collected.test(baseName(file))) return false;
  const seen = new Set<string>();
  let owner = '';
  for (const [, indent, className, testName] of text.matchAll(/^([ \t]*)(?:class (\w+)|(?:async )?def (test\w*))/gm)) {
    const key = indent === '' ? (className ?? testName ?? '') : `${owner}.${testName ?? className}`;
    if (seen.has(key)) return true;
    seen.add(key);
    if (indent === '' && className !== undefined) owner = className;
  }
  return false;
}

/** The tests and classes of tests that a later definition in the same block replaces. */
export function hiddenNamesakes(
  root: Node,
  file: string,
  text: SourceText,
  tests: readonly DeclaredTest[],
): ScopedConstruct[] {
  // After a syntax error the parser may put the methods of two classes into one block.
  if (root.hasError || !mayHideNamesake(file, text.text)) return [];
  const blockOf = ({ nameRange }: DeclaredTest): number | undefined => {
    const outer = root.descendantForIndex(nameRange.start, nameRange.end)?.parent?.parent;
    return (outer?.type === 'decorated_definition' ? outer.parent : outer)?.id;
  };
  return tests.flatMap((test, at): ScopedConstruct | [] => {
    const { titles, range, nameRange, isSuite } = test;
    const name = titles.at(-1) ?? '';
    const later = tests.find(
      (other, place) => place > at && other.titles.at(-1) === name && blockOf(other) === blockOf(test),
    );
    const holdsTests = !isSuite || tests.some((inner) => !inner.isSuite && contains(range, inner.range));
    if (later === undefined || !holdsTests) return [];
    // Code between them may keep the first under another name, and a later class may extend it.
    const head = text.text.slice(later.nameRange.end, text.lineEnd(text.lineAt(later.nameRange.end)));
    const between = `${text.text.slice(range.end, later.nameRange.start)} ${head}`;
    if (new RegExp(String.raw`(?<!def |class )\b${name}\b`).test(between)) return [];
    const start = root.descendantForIndex(nameRange.start, nameRange.end)?.parent;
    return {
      pattern: 'skip',
      label: `${isSuite ? 'class' : 'def'} ${name}`,
      range: { start: (start ? rangeOf(start) : nameRange).start, end: nameRange.end },
      conditional: false,
      reason: 'a later definition has the same name, and replaces it',
      neverListed: true,
      cause: later.nameRange,
      titles,
      scope: range,
      reach: 'none',
    };
  });
}
