// How each language spells the code that our own mutants change.
import { namedChildren, nodesIn, partOf, type PlainNode } from '../../languages/plain-tree';

export type TextOf = (node: PlainNode | undefined) => string;

export interface Spelling {
  /** Patterns for the types of nodes. */
  readonly functions: RegExp;
  readonly binary: RegExp;
  readonly conditional: RegExp;
  readonly call: RegExp;
  /** Methods such as `trim` that return their receiver's type, so that the call can be dropped. */
  readonly refining?: RegExp;
  /** Node types in which nothing is mutated: error reporting, assertions, types and other compile-time code. */
  readonly quiet: RegExp;
  readonly truth: readonly [no: string, yes: string];
  /** The body of a function that does nothing. Null when its result has no plain empty value. */
  emptied(declaration: PlainNode, textOf: TextOf): string | null;
  /**
   * Forms of a mutant that still compile. Go and Rust keep the original as dead code, since an unused name can fail the
   * build.
   */
  readonly compilable: {
    readonly call: (original: string) => string;
    readonly condition?: (original: string, truth: string) => string;
    readonly body?: (original: string, replacement: string) => string;
  };
}

const shortCircuit = (original: string, truth: string): string =>
  `${truth} ${truth === 'true' ? '||' : '&&'} (${original})`;

function valueFor(type: string, values: readonly (readonly [type: RegExp, value: string])[]): string | undefined {
  return values.find(([pattern]) => pattern.test(type))?.[1];
}

const javascript: Spelling = {
  functions: /^(?:(?:generator_)?function(?:_declaration|_expression)?|arrow_function|method_definition)$/,
  binary: /^(?:binary|augmented_assignment)_expression$/,
  conditional: /^(?:if_statement|ternary_expression)$/,
  call: /^call_expression$/,
  refining: /^(?:trim(?:Start|End)?|to(?:Lower|Upper)Case|filter)$/,
  quiet: /^(?:throw_statement|decorator|type_annotation|type_arguments)$/,
  truth: ['false', 'true'],
  // Without its `super()` a constructor only throws.
  emptied: (declaration, textOf) => (/\bsuper\(/.test(textOf(declaration)) ? null : '{}'),
  compilable: { call: () => ';' },
};

const python: Spelling = {
  functions: /^(?:function_definition|lambda)$/,
  binary: /^(?:(?:binary|boolean|comparison)_operator|augmented_assignment)$/,
  conditional: /^(?:if_statement|elif_clause|conditional_expression)$/,
  call: /^call$/,
  refining: /^(?:[lr]?strip|lower|upper|casefold|remove(?:pre|suf)fix)$/,
  quiet: /^(?:raise_statement|assert_statement|decorator|type)$/,
  truth: ['False', 'True'],
  emptied: (declaration) => (nodesIn(declaration).some(({ type }) => type === 'yield') ? 'yield from ()' : 'pass'),
  compilable: { call: () => 'pass' },
};

const goZeros = [
  [/^(?:u?int\d*|float\d+|byte|rune|uintptr|time\.Duration)$/, '0'],
  [/^string$/, '""'],
  [/^bool$/, 'false'],
  [/^(?:error$|any$|\*|\[\]|map\[|func\b|interface\b|chan\b|<-)/, 'nil'],
] as const;

const go: Spelling = {
  functions: /^(?:function_declaration|method_declaration|func_literal)$/,
  binary: /^(?:binary_expression|assignment_statement)$/,
  conditional: /^if_statement$/,
  call: /^call_expression$/,
  quiet: /^(?:const_declaration|type_declaration|array_type)$/,
  truth: ['false', 'true'],
  emptied(declaration, textOf) {
    const result = partOf(declaration, 'result');
    if (result === undefined) return '{}';
    const parts = result.type === 'parameter_list' ? namedChildren(result) : [];
    if (parts.some((part) => partOf(part, 'name'))) return '{ return }';
    const types = (parts.length > 0 ? parts.map((part) => partOf(part, 'type')) : [result]).map(textOf);
    return `{ return ${types.map((type) => valueFor(type, goZeros) ?? `*new(${type})`).join(', ')} }`;
  },
  compilable: {
    call: (original) => `if false { ${original} }`,
    condition: shortCircuit,
    body: (original, replacement) =>
      `{ if true ${replacement === '{}' ? '{ return }' : replacement}; ${original.slice(1)}`,
  },
};

const rustZeros = [
  [/^[iu](?:\d+|size)$/, '0'],
  [/^f\d+$/, '0.0'],
  [/^bool$/, 'false'],
  [/^String$/, 'String::new()'],
  [/^&(?:'\w+ )?str$/, '""'],
  [/^Option</, 'None'],
  [/^Vec</, 'Vec::new()'],
  [/^(?:\w+::)*(?:Result<\(\)[,>]|fmt::Result$)/, 'Ok(())'],
  [/^(?:\w+::)*Result<(?:bool|String|[iu](?:\d+|size)|Option<|Vec<)/, 'Ok(Default::default())'],
] as const;

const rust: Spelling = {
  functions: /^(?:function_item|closure_expression)$/,
  binary: /^(?:binary_expression|compound_assignment_expr)$/,
  conditional: /^if_expression$/,
  call: /^call_expression$/,
  quiet: /^(?:const_item|static_item|array_type|type_arguments)$/,
  truth: ['false', 'true'],
  emptied(declaration, textOf) {
    const type = textOf(partOf(declaration, 'return_type'));
    const value = valueFor(type, rustZeros);
    return type === '' ? '{}' : value === undefined ? null : `{ ${value} }`;
  },
  compilable: {
    call: (original) => `if false { ${original} }`,
    condition: shortCircuit,
    body: (original, replacement) => `{ if true { return ${replacement.slice(1, -1)}; } ${original.slice(1)}`,
  },
};

const javaZeros = [
  [/^(?:int|long|short|byte|char|float|double)$/, '0'],
  [/^boolean$/, 'false'],
] as const;

const java: Spelling = {
  functions: /^(?:method_declaration|(?:compact_)?constructor_declaration|lambda_expression)$/,
  binary: /^(?:binary|assignment)_expression$/,
  conditional: /^(?:if_statement|ternary_expression)$/,
  call: /^method_invocation$/,
  refining: /^(?:trim|strip(?:Leading|Trailing)?|to(?:Lower|Upper)Case|filter|distinct)$/,
  quiet: /^(?:throw_statement|assert_statement|annotation|switch_label)$/,
  truth: ['false', 'true'],
  emptied(declaration, textOf) {
    const type = textOf(partOf(declaration, 'type'));
    return type === '' ? null : type === 'void' ? '{}' : `{ return ${valueFor(type, javaZeros) ?? 'null'}; }`;
  },
  compilable: { call: () => ';' },
};

/** By the family of languages. */
export const spellings: Readonly<Record<string, Spelling | undefined>> = { javascript, python, go, rust, java };
