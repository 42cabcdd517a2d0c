import type { Node } from '@vscode/tree-sitter-wasm';
import { baseName } from '../../base/paths';
import type { Range, SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { FunctionSite } from '../../model/outline';
import type { ConstructPlace, DeclaredTest, ScopedConstruct, Sites } from '../language';
import { ancestors, childrenOf, descendants, field, isGuarded, Nesting, rangeOf } from '../nodes';
import { hiddenNamesakes } from './namesakes';
import { Imports, keyword, type PythonSkip } from './skips';
import { uncollectedIn } from './uncollected';

export function readSites(root: Node, file: string, text: SourceText): Sites {
  return new PythonSites(root, file, text).read();
}

/** The file, a class or a function, with its decorators. */
interface PythonFrame {
  readonly kind: 'file' | 'class' | 'test' | 'function';
  readonly range: Range;
  readonly titles: readonly string[];
  /** A set-up function or an automatic fixture, which runs for every test of the class or file around it. */
  readonly runsForAll: boolean;
}

/** `needs_db = pytest.mark.skipif(…)`. */
interface Alias {
  readonly skip: PythonSkip;
  readonly node: Node;
  used: boolean;
}

const branches =
  /^(?:if_statement|try_statement|match_statement|for_statement|conditional_expression|boolean_operator)$/;
const setUp = /^(?:(?:async)?[sS]etUp(?:Class|Module)?|setup(?:_method|_class|_module|_function)?|pytest_\w+)$/;

class PythonSites {
  private readonly tests: DeclaredTest[] = [];
  private readonly constructs: ScopedConstruct[] = [];
  private readonly functions: FunctionSite[] = [];
  private readonly frames = new Nesting<PythonFrame>();
  private readonly aliases = new Map<string, Alias>();
  private readonly imports: Imports;
  private readonly whole: PythonFrame;

  constructor(
    private readonly root: Node,
    private readonly file: string,
    private readonly text: SourceText,
  ) {
    this.imports = new Imports(root);
    this.whole = { kind: 'file', range: { start: 0, end: text.text.length }, titles: [], runsForAll: false };
  }

  read(): Sites {
    const types = ['decorated_definition', 'function_definition', 'class_definition', 'call', 'attribute'];
    const nameHolders = ['decorator', 'raise_statement', 'assignment', 'keyword_argument'];
    for (const node of descendants(this.root, [...types, ...nameHolders])) {
      if (node.type.endsWith('_definition')) this.readDefinition(node);
      else if (node.type === 'call' || node.type === 'attribute') this.readExpression(node);
      else for (const name of namesUsedBy(node)) this.readExpression(name);
    }
    // A mark that this file does not use is assumed to be imported by other files.
    for (const [name, { skip, node, used }] of this.aliases) {
      if (!used) this.add(node, skip, { titles: [name], scope: rangeOf(node), reach: 'callers' });
    }
    const hidden = hiddenNamesakes(this.root, this.file, this.text, this.tests);
    const constructs = [...this.constructs, ...uncollectedIn(this.root, this.file), ...hidden].sort(
      (a, b) => a.range.start - b.range.start,
    );
    return { tests: this.tests, constructs, functions: this.functions };
  }

  private readDefinition(node: Node): void {
    const definition = field(node, 'definition') ?? node;
    const nameNode = field(definition, 'name');
    if (nameNode === null || (definition === node && node.parent?.type === 'decorated_definition')) return;
    const outer = this.frames.around(node).at(-1) ?? this.whole;
    const range = rangeOf(node);
    const isClass = definition.type === 'class_definition';
    const titles = [...(outer.kind === 'class' ? outer.titles : []), nameNode.text];
    if (!isClass) this.functions.push({ name: titles.join('.'), range });
    // What a function declares inside itself is no test, and its skips are that function's.
    if (outer.kind === 'test' || outer.kind === 'function') return;
    const decorators = childrenOf(node)
      .filter(({ type }) => type === 'decorator')
      .map(({ text }) => text);
    const isFixture = decorators.some((text) => /^@[\w.]*fixture\b/.test(text));
    const isTest = !isClass && !isFixture && /^(?:test|runTest$)/.test(nameNode.text);
    const runsForAll = setUp.test(nameNode.text) || decorators.some((text) => /\bautouse\s*=\s*True/.test(text));
    if (isClass || isTest)
      this.tests.push({ titles, patterns: titles, isSuite: isClass, range, nameRange: rangeOf(nameNode) });
    this.frames.enter({ kind: isClass ? 'class' : isTest ? 'test' : 'function', range, titles, runsForAll });
  }

  private readExpression(node: Node): void {
    const alias = node.type === 'identifier' ? this.aliases.get(node.text) : undefined;
    const skip = alias?.skip ?? this.imports.skipOf(node) ?? this.emptyParameters(node);
    // A name at the start of a call or of a dotted name was already read as part of that expression.
    if (skip === null || node.parent?.type === 'call' || node.parent?.type === 'attribute') return;
    const frames = this.frames.around(node);
    const frame = frames.at(-1) ?? this.whole;
    const assigned = field(
      ancestors(node, frame.range).find(({ type }) => type === 'assignment'),
      'left',
    )?.text;
    const isMarkVariable = skip.kind === 'mark' && assigned !== undefined && assigned !== 'pytestmark';
    if (isMarkVariable && frame.kind === 'file' && node.parent?.type === 'assignment') {
      this.aliases.set(assigned, { skip, node, used: false });
      return;
    }
    if (alias !== undefined) alias.used = true;
    const conditional = skip.conditional || frame.kind === 'function' || isGuarded(node, frame.range, branches);
    const place =
      isMarkVariable && frame.kind === 'file'
        ? ({ titles: [assigned], scope: rangeOf(node), reach: 'callers' } as const)
        : this.placeOf(frame, frames.at(-2) ?? this.whole);
    this.add(node, { ...skip, conditional }, place);
  }

  private placeOf(frame: PythonFrame, outer: PythonFrame): ConstructPlace {
    const { titles, range } = frame;
    if (frame.kind === 'function' && !frame.runsForAll) return { titles, scope: range, reach: 'callers' };
    const home = frame.runsForAll ? outer : frame;
    if (home.kind === 'file' && baseName(this.file) === 'conftest.py') return { titles, scope: range, reach: 'folder' };
    return { titles: home.titles, scope: home.range, reach: 'within' };
  }

  /** pytest skips a test that is given no parameters to run with. */
  private emptyParameters(node: Node): PythonSkip | null {
    if (node.type !== 'call' || this.imports.fullName(field(node, 'function')) !== 'pytest.mark.parametrize')
      return null;
    const values = childrenOf(field(node, 'arguments'));
    const rows = keyword(values, 'argvalues') ?? values[1];
    const isEmpty = /^(?:list|tuple)$/.test(rows?.type ?? '') && childrenOf(rows).length === 0;
    return isEmpty ? { kind: 'mark', conditional: false, reason: null } : null;
  }

  private add(node: Node, { conditional, reason }: PythonSkip, place: ConstructPlace): void {
    const label = excerpt((field(node, 'function') ?? node).text, 40);
    this.constructs.push({ pattern: 'skip', label, range: rangeOf(node), conditional, reason, ...place });
  }
}

/** Plain names in the places where a mark or an exception may stand: `@skip`, `marks=[slow]`, `raise SkipTest`. */
function namesUsedBy(node: Node): Node[] {
  const key = (field(node, 'left') ?? field(node, 'name'))?.text;
  if (key !== undefined && key !== 'pytestmark' && key !== 'marks') return [];
  const value = field(node, 'right') ?? field(node, 'value') ?? node.firstNamedChild;
  const values = value?.type === 'list' || value?.type === 'tuple' ? childrenOf(value) : [value];
  return values.filter((found): found is Node => found?.type === 'identifier');
}
