import { append, remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { descendants } from '../../languages/nodes';
import type { Node } from '../../languages/syntax';
import { wordsIn } from '../../languages/code-words';
import { oneLine } from '../comment-text';
import type { Codebase } from '../tool';

/** A place where cargo-mutants can make a mutant. Excluded mutants are in no report, so only the source can tell. */
export interface OperatorSite {
  readonly offset: number;
  readonly kind: 'operator' | 'unary' | 'arm' | 'guard' | 'body';
  /** The operator, pattern or guard, after `squeeze`. */
  readonly code: string;
  /** The enclosing function's name as cargo-mutants qualifies it, after `squeeze`. */
  readonly function: string;
}

const cache = new WeakMap<SourceText, Promise<OperatorSite[] | null>>();

/** The sites that fit a description, or the start of one. Null when the file cannot be parsed. */
export async function sitesFitting(
  { syntax }: Codebase,
  file: string,
  text: SourceText,
  description: string,
): Promise<OperatorSite[] | null> {
  const all = await remembered(cache, text, () => syntax.withTree(file, text, readSites));
  const wanted = readDescription(description);
  if (all === null || wanted === null) return all;
  const alike = all.filter(({ kind, code }) => kind === wanted.kind && (wanted.code === '' || code === wanted.code));
  if (wanted.function === '') return alike;
  // Releases qualify methods differently, so when no function has the full name, only its last segment is compared.
  const name = all.some((site) => site.function === wanted.function) ? (whole: string): string => whole : lastName;
  return alike.filter((site) => name(site.function) === name(wanted.function));
}

/** Each site's fingerprint, by offset: the code of its line, after `(2 of 3)` when several sites have the same code. */
export function fingerprintsOf(file: string, text: SourceText, fitting: readonly OperatorSite[]): Map<number, string> {
  const byCode = new Map<string, { offset: number; code: string }[]>();
  for (const { offset } of fitting) {
    const line = text.lineText(text.lineAt(offset)).trimStart().slice(0, 200);
    const code = oneLine(line.slice(0, wordsIn(file, line).at(-1)?.end));
    append(byCode, squeeze(code), { offset, code });
  }
  const turn = (index: number, all: readonly unknown[]): string =>
    all.length > 1 ? `(${index + 1} of ${all.length}) ` : '';
  return new Map(
    [...byCode.values()].flatMap((twins) =>
      twins.map(({ offset, code }, index) => [offset, turn(index, twins) + code]),
    ),
  );
}

function readSites(root: Node): OperatorSite[] {
  const types = ['binary_expression', 'compound_assignment_expr', 'unary_expression', 'match_arm', 'function_item'];
  const sites = descendants(root, types).flatMap(sitesIn);
  return sites.sort((a, b) => a.offset - b.offset);
}

function sitesIn(node: Node): OperatorSite[] {
  const at = (place: Node | null | undefined, kind: OperatorSite['kind'], code = place?.text ?? ''): OperatorSite[] =>
    place ? [{ offset: place.startIndex, kind, code: squeeze(code), function: cargoNameOf(node) }] : [];
  if (node.type === 'unary_expression') return at(node.firstChild, 'unary');
  if (node.type === 'function_item') {
    return at(
      node.childForFieldName('body')?.namedChildren.find((child) => !child?.type.endsWith('comment')),
      'body',
      '',
    );
  }
  if (node.type !== 'match_arm') return at(node.childForFieldName('operator'), 'operator');
  const pattern = node.childForFieldName('pattern');
  const guard = pattern?.childForFieldName('condition');
  return guard ? at(guard, 'guard') : at(node, 'arm', pattern?.text);
}

function cargoNameOf(node: Node): string {
  const names: string[] = [];
  for (let above: Node | null = node; above !== null; above = above.parent) {
    const part = (name: string): string | undefined => above?.childForFieldName(name)?.text;
    if (above.type === 'function_item' || (names.length > 0 && /^(?:mod|trait)_item$/.test(above.type))) {
      names.unshift(part('name') ?? '');
    } else if (above.type === 'impl_item' && names.length > 0) {
      names.unshift(part('trait') === undefined ? (part('type') ?? '') : `<impl ${part('trait')} for ${part('type')}>`);
    }
  }
  return squeeze(names.join('::'));
}

function readDescription(description: string): Omit<OperatorSite, 'offset'> | null {
  const cut = description.lastIndexOf(' in ');
  const change = cut < 0 ? description : description.slice(0, cut);
  const inFunction = cut < 0 ? '' : squeeze(description.slice(cut + ' in '.length));
  for (const [kind, shape] of shapes) {
    const code = shape.exec(change)?.[1];
    if (code !== undefined) return { kind, code: squeeze(code), function: inFunction };
  }
  const name = /^replace (.+?)(?: -> | with )/.exec(description)?.[1];
  return name === undefined ? null : { kind: 'body', code: '', function: squeeze(name) };
}

const shapes: readonly (readonly [OperatorSite['kind'], RegExp])[] = [
  ['operator', /^replace ([-+*/%&|^<>=!]+)(?: |$)/],
  ['unary', /^delete ([!-])$/],
  ['arm', /^delete match arm(.*)/],
  ['guard', /^replace match guard(.*) with (?:true|false)$/],
];

function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(':') + 1);
}

/** Drops whitespace and commas, which cargo-mutants and rustfmt change when they reprint code. */
export function squeeze(code: string): string {
  return code.replace(/[\s,]/g, '');
}
