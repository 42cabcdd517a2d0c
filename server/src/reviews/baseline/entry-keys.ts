// Baselines store these keys, so neither their spelling nor their meaning may change within a version.

/** Names a mutant by the code that it lies on. Each part but the numbers is a hash. */
export interface MutantKey {
  readonly about: 'mutant';
  /** The code of its lines, and what it changes in them. */
  readonly code: string;
  readonly change: string;
  /** The declaration above it, and the lines before and after it. */
  readonly scope: string;
  readonly neighbours: string;
  /** How many lines of code it spans. */
  readonly lines: number;
  /** Which of the identical places under that declaration it is, from 1, and how many there were. */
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
  return `${key.code}${key.change}-${key.scope}${key.neighbours}-${key.lines}-${key.twin}of${key.twins}`;
}

/** Null for text that `spellKey` cannot have written. */
export function parseKey(text: string): EntryKey | null {
  const mutant = /^([\da-f]{8})([\da-f]{8})-([\da-f]{6})([\da-f]{6})-([1-9]\d*)-([1-9]\d*)of([1-9]\d*)$/.exec(text);
  if (mutant !== null) {
    const [, code = '', change = '', scope = '', neighbours = '', lines, twin, twins] = mutant;
    return {
      about: 'mutant',
      code,
      change,
      scope,
      neighbours,
      lines: Number(lines),
      twin: Number(twin),
      twins: Number(twins),
    };
  }
  if (/^id-[\da-f]{16}$/.test(text)) return { about: 'id', id: text.slice(3) };
  if (!/^skip-[\da-f]{16}(?:-[\da-f]{8})*$/.test(text)) return null;
  const [, test = '', ...constructs] = text.split('-');
  return { about: 'skip', test, constructs };
}

/** The part of a key that stays the same wherever its code moves. */
export function contentOf(key: EntryKey): string {
  return key.about === 'mutant' ? key.code + key.change : key.about === 'skip' ? key.test : key.id;
}
