import { stableHash } from '../../base/hash';
import type { Finding, Skip } from '../../model/finding';
import type { KnownConstruct } from '../../model/outline';
import type { SkipKey } from './entry-keys';

/** The test's name without its file, which the baseline gives in a heading. */
export function titlesOf(file: string | null, { test }: Skip): string {
  return file === null ? test : test.slice(file.length + 2);
}

/** A helper's constructs are left out: editing a helper edits none of the tests that call it. */
export function skipKeyOf(file: Finding['file'], skip: Skip): SkipKey {
  const own = skip.constructs.filter((one) => one.file === file).map(({ construct }) => hashOfConstruct(construct));
  return {
    about: 'skip',
    test: stableHash(
      titlesOf(file, skip),
      skip.marker?.component ?? '',
      ...(skip.example === undefined ? [] : [skip.example]),
    ),
    constructs: [...new Set(own)].sort(),
  };
}

export function hashOfConstruct({ fingerprint }: KnownConstruct): string {
  return stableHash(fingerprint).slice(0, 8);
}

/** The source scan names a construct once, where a report names each test that it skips. */
export function namesSkip(entry: SkipKey, found: SkipKey, reported: boolean): boolean {
  return (!reported || entry.test === found.test) && found.constructs.every((own) => entry.constructs.includes(own));
}
