import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, descendants, field } from '../nodes';

/** What an expression such as `it.skip.each([1])` or `live ? test : test.skip` declares when it is called. */
export interface Callee {
  readonly isSuite: boolean;
  /** The members after the runner's function: `skip`, `each`. `xit` counts as `it.skip`. */
  readonly modifiers: readonly string[];
  /** The runner function is picked at run time, as in `live ? test : test.skip`. */
  readonly chosen: boolean;
  /** For an alias such as `const live = it.skip`, the declaration that holds the skip. */
  readonly alias: Node | null;
  /** The name that it was imported under, when nothing else says that it is a runner's. */
  readonly imported?: string;
}

const suiteWords = ['describe', 'suite', 'context'];
const testWords = ['it', 'test', 'specify', 'bench'];
const modifierWords = new Set(
  `skip todo fixme only skipIf runIf todoIf if each for concurrent sequential serial parallel shuffle fails failing fail
   extend`.split(/\s+/),
);
const wrappers = ['parenthesized_expression', 'as_expression', 'non_null_expression', 'satisfies_expression'];
const runnerModule = /^["'](?:node:test|bun:test|ava|tape?|uvu|vitest|mocha|@jest\/globals|@playwright\/test)["']$/;

/** The names under which one file knows its runner's functions. */
export class Callees {
  private readonly names = new Map<string, Callee>();
  /** Names such as `vitest` in `vitest.it.skip`. */
  private readonly namespaces = new Set(['Deno', 'QUnit', 'globalThis']);
  /** Declarations such as `const live = url ? test : test.skip`. */
  readonly aliases: { readonly name: string; readonly value: Node; readonly callee: Callee }[] = [];

  constructor(
    root: Node,
    private readonly isTestFile: boolean,
  ) {
    for (const node of descendants(root, ['import_statement', 'variable_declarator', 'function_declaration'])) {
      if (node.type === 'import_statement') this.readImport(node);
      else if (node.type === 'variable_declarator') this.readDeclarator(node);
      else this.readAlias(node, returnedBy(node));
    }
  }

  of(node: Node | null, depth = 0): Callee | null {
    if (node === null || depth > 16) return null;
    if (wrappers.includes(node.type)) return this.of(node.firstNamedChild, depth + 1);
    switch (node.type) {
      case 'identifier':
        return this.names.get(node.text) ?? builtIn(node.text);
      case 'member_expression':
        return this.member(field(node, 'object'), field(node, 'property')?.text ?? '', depth);
      case 'subscript_expression': {
        const index = field(node, 'index');
        const word = /["'](skip|only|todo|fixme)["']/.exec(index?.text ?? '')?.[1];
        const callee = word === undefined ? null : this.member(field(node, 'object'), word, depth);
        return callee && { ...callee, chosen: index?.type !== 'string' };
      }
      case 'call_expression': {
        const callee = this.of(field(node, 'function'), depth + 1);
        return callee !== null && isFactory(callee) ? { ...callee, modifiers: [...callee.modifiers, '()'] } : null;
      }
      case 'ternary_expression': {
        const arms = ['consequence', 'alternative'].map((arm) => this.of(field(node, arm), depth + 1));
        const callee = arms.find((arm) => arm !== null && skipWordOf(arm) !== null) ?? arms[0];
        return callee ? { ...callee, chosen: true } : null;
      }
      default:
        return null;
    }
  }

  private member(object: Node | null, word: string, depth: number): Callee | null {
    if (object?.type === 'identifier' && this.namespaces.has(object.text) && builtIn(word)) return builtIn(word);
    const callee = this.of(object, depth + 1);
    if (callee === null) return null;
    if (word === 'describe' || word === 'suite') return { ...callee, isSuite: true };
    if (word === 'it' || word === 'test') return callee.isSuite ? null : callee;
    return modifierWords.has(word) ? { ...callee, modifiers: [...callee.modifiers, word] } : null;
  }

  private readImport(statement: Node): void {
    for (const specifier of descendants(statement, ['import_specifier'])) {
      this.rename(field(specifier, 'name'), field(specifier, 'alias') ?? field(specifier, 'name'));
    }
    if (!runnerModule.test(field(statement, 'source')?.text ?? '')) return;
    for (const name of childrenOf(childrenOf(statement)[0])) {
      if (name.type === 'identifier') this.nameModule(name.text);
      if (name.type === 'namespace_import') this.nameModule(name.lastNamedChild?.text ?? '');
    }
  }

  private readDeclarator(declarator: Node): void {
    const name = field(declarator, 'name');
    const value = field(declarator, 'value');
    if (name === null || value === null) return;
    const isRequire = value.type === 'call_expression' && field(value, 'function')?.text === 'require';
    if (name.type === 'object_pattern') {
      if (!isRequire) return;
      for (const part of childrenOf(name)) this.rename(field(part, 'key') ?? part, field(part, 'value') ?? part);
    } else if (isRequire) {
      if (runnerModule.test(childrenOf(field(value, 'arguments'))[0]?.text ?? '')) this.nameModule(name.text);
    } else {
      this.readAlias(declarator, value.type === 'arrow_function' ? returnedBy(value) : value);
    }
  }

  private readAlias(declaration: Node, value: Node | null): void {
    const callee = this.of(value);
    const name = field(declaration, 'name')?.text;
    if (callee === null || value === null || name === undefined) return;
    if (callee.imported !== undefined && !isRunnerName(callee.imported)) return;
    const isFunction = field(declaration, 'value')?.id !== value.id;
    const skips = skipWordOf(callee) !== null;
    if (skips) this.aliases.push({ name, value, callee });
    // A function that returns a runner is called once more, as `skipIf` is.
    const modifiers = isFunction ? [...callee.modifiers, 'extend'] : callee.modifiers;
    this.names.set(name, { ...callee, modifiers, alias: skips ? value : null });
  }

  private rename(original: Node | null, local: Node | null): void {
    if (original === null || local === null) return;
    const imported = original.text;
    // Projects export their own runners, such as `dbTest = test.extend(…)` or `onLinux = it.skipIf(…)`.
    const callee =
      builtIn(imported) ?? (this.isTestFile ? { ...plain(/describe|suite/i.test(imported), []), imported } : null);
    if (callee !== null) this.names.set(local.text, callee);
  }

  private nameModule(name: string): void {
    this.namespaces.add(name);
    this.names.set(name, plain(false, []));
  }
}

/** Calling it gives another runner function, as `it.each(rows)` does, and declares nothing yet. */
export function isFactory({ modifiers }: Callee): boolean {
  return ['each', 'for', 'skipIf', 'runIf', 'todoIf', 'if', 'extend'].includes(modifiers.at(-1) ?? '');
}

export function isRunnerName(name: string): boolean {
  return /^(?:it|test|describe|suite)[A-Z_]|(?:It|Test|Describe|Suite)$/.test(name);
}

export function skipWordOf({ modifiers }: Callee): string | null {
  const words = ['skip', 'todo', 'fixme', 'skipIf', 'runIf', 'todoIf', 'if', 'only'];
  return words.find((word) => modifiers.includes(word)) ?? null;
}

function builtIn(name: string): Callee | null {
  if (suiteWords.includes(name) || testWords.includes(name)) return plain(suiteWords.includes(name), []);
  if (/^x(?:it|test|specify|describe|context)$/.test(name)) return plain(suiteWords.includes(name.slice(1)), ['skip']);
  return name === 'fit' || name === 'fdescribe' ? plain(name === 'fdescribe', ['only']) : null;
}

export function plain(isSuite: boolean, modifiers: readonly string[]): Callee {
  return { isSuite, modifiers, chosen: false, alias: null };
}

function returnedBy(declaration: Node): Node | null {
  const body = field(declaration, 'body');
  if (body?.type !== 'statement_block') return body;
  return body.lastNamedChild?.type === 'return_statement' ? body.lastNamedChild.firstNamedChild : null;
}
