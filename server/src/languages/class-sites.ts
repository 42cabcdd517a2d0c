// Reads C# and Java, where a test is a method of a class, and an annotation or a statement skips it.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../base/source-text';
import type { FunctionSite } from '../model/outline';
import type { ConstructPlace, DeclaredTest, ScopedConstruct, Sites } from './language';
import { descendants, field, isGuarded, Nesting, rangeOf } from './nodes';

/** A class or a member that is open around the node being read, and the tests that a skip in it affects. */
export interface ClassFrame extends ConstructPlace {
  readonly range: Range;
  readonly isClass: boolean;
}

/** It affects the tests of the frame around it, unless it gives a place of its own. */
export type SkipDescription = Pick<ScopedConstruct, 'label' | 'conditional' | 'reason'> & Partial<ConstructPlace>;

export interface Declaration {
  readonly isTest: boolean;
  /** It runs before the tests of its class. */
  readonly isSetUp: boolean;
  readonly displayName: string | null;
  /** Those that may skip tests. */
  readonly annotations: readonly Node[];
}

export interface ClassRules {
  readonly classTypes: readonly string[];
  readonly memberTypes: readonly string[];
  /** The types of the nodes in a member's body that may skip a test. */
  readonly skipTypes: readonly string[];
  readonly branches: RegExp;
  /** Null for a class or a member that counts as a part of the one around it. */
  describeDeclaration(node: Node, outer: ClassFrame | undefined): Declaration | null;
  describeAnnotation(annotation: Node): SkipDescription | null;
  describeSkip(node: Node, outer: ClassFrame): SkipDescription | null;
}

export function readClassSites(root: Node, rules: ClassRules): Sites {
  const { classTypes, memberTypes, skipTypes, branches } = rules;
  const tests: DeclaredTest[] = [];
  const constructs: ScopedConstruct[] = [];
  const functions: FunctionSite[] = [];
  const frames = new Nesting<ClassFrame>();
  const add = (node: Node, what: SkipDescription, { titles, scope, reach }: ClassFrame): void => {
    constructs.push({ pattern: 'skip', range: rangeOf(node), titles, scope, reach, ...what });
  };

  for (const node of descendants(root, [...classTypes, ...memberTypes, ...skipTypes])) {
    const open = frames.around(node);
    const outer = open.at(-1);
    if (skipTypes.includes(node.type)) {
      const what = outer && rules.describeSkip(node, outer);
      if (!what) continue;
      const conditional = what.conditional || outer.reach === 'callers' || isGuarded(node, outer.range, branches);
      add(node, { ...what, conditional }, outer);
      continue;
    }
    const nameNode = field(node, 'name');
    if (nameNode === null) continue;
    const isClass = classTypes.includes(node.type);
    const range = rangeOf(node);
    const owner = open.findLast((frame) => frame.isClass);
    const titles = [...(owner?.titles ?? []), nameNode.text];
    if (!isClass) functions.push({ name: titles.join('.'), range });
    const declaration = rules.describeDeclaration(node, outer);
    if (declaration === null) continue;
    const { isTest, isSetUp, displayName, annotations } = declaration;
    let frame: ClassFrame = { range, isClass, titles, scope: range, reach: 'within' };
    if (isClass || isTest) {
      const test = { titles, patterns: titles, isSuite: isClass, range, nameRange: rangeOf(nameNode) };
      tests.push(displayName === null ? test : { ...test, displayName });
    } else if (owner && isSetUp) frame = { ...owner, range, isClass };
    else frame = { ...frame, titles: [titles.join('.')], reach: 'callers' };
    frames.enter(frame);
    for (const annotation of annotations) {
      const what = rules.describeAnnotation(annotation);
      if (what) add(annotation, what, frame);
    }
  }
  return { tests, constructs, functions };
}
