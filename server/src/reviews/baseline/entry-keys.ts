// Baselines store these keys, so neither their spelling nor their meaning may change within a version.

/** The site of a mutant among the lines of its file. */
export interface MutantKey extends EntrySite {
  readonly about: 'mutant';
  /** Its site among the statements. Version 1 has none, nor has a language without a grammar. */
  readonly shape?: EntrySite;
}

/** Names a mutant by the code that it lies on. Each part but the numbers is a hash. */
export interface EntrySite {
  /** The code of its lines, and what it changes in them. */
  readonly code: string;
  readonly change: string;
  /** The declaration above it, and the lines before and after it. */
  readonly scope: string;
  readonly neighbours: string;
  /** How many lines of code it spans. */
  readonly lines: number;
  /** The index of this place among the identical ones under that declaration, from 1, and their count. */
  readonly twin: number;
  readonly twins: number;
}

export interface SkipKey {
  readonly about: 'skip';
  /** A hash of the test's titles, the component that it waits for and, for an example in documentation, its code. */
  readonly test: string;
  /** Hashes of the constructs in its own file that skip it. */
  readonly constructs: readonly string[];
}

/** Names a mutant that has no place in the source. */
export interface IdKey {
  readonly about: 'id';
  readonly id: string;
}

export type EntryKey = MutantKey | SkipKey | IdKey;

export function spellKey(key: EntryKey): string {
  if (key.about === 'id') return `id-${key.id}`;
  if (key.about === 'skip') return ['skip', key.test, ...key.constructs].join('-');
  return key.shape === undefined ? spellSite(key) : `${spellSite(key)}_${spellSite(key.shape)}`;
}

export function spellSite({ code, change, scope, neighbours, lines, twin, twins }: EntrySite): string {
  return `${code}${change}-${scope}${neighbours}-${lines}-${twin}of${twins}`;
}

function parseSite(text: string): EntrySite | null {
  const found = /^([\da-f]{8})([\da-f]{8})-([\da-f]{6})([\da-f]{6})-([1-9]\d*)-([1-9]\d*)of([1-9]\d*)$/.exec(text);
  const [, code = '', change = '', scope = '', neighbours = '', lines, twin, twins] = found ?? [];
  return found && { code, change, scope, neighbours, lines: Number(lines), twin: Number(twin), twins: Number(twins) };
}

/** Null for text that `spellKey` cannot have written. */
export function parseKey(text: string): EntryKey | null {
  const [site, shape, more] = text.split('_').map(parseSite);
  if (site && shape !== null && more === undefined) return Object.assign(site, { about: 'mutant' as const, shape });
  if (/^id-[\da-f]{16}$/.test(text)) return { about: 'id', id: text.slice(3) };
  if (!/^skip-[\da-f]{16}(?:-[\da-f]{8})*$/.test(text)) return null;
  const [, test = '', ...constructs] = text.split('-');
  return { about: 'skip', test, constructs };
}

/** The part of a key that stays the same wherever its code moves. */
export function contentOf(key: EntryKey): string {
  return key.about === 'mutant' ? key.code + key.change : key.about === 'skip' ? key.test : key.id;
}
