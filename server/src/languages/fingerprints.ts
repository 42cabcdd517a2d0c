// Allow-lists store these, so the same source must give the same fingerprint in every release. A new way of making them
// needs a new version in front, and the old way must go on being checked.
import { IdSource, stableHash } from '../base/hash';
import type { SourceText } from '../base/source-text';
import { excerpt } from '../base/words';
import type { Condition } from './conditions';
import type { OutlinedConstruct, ScopedConstruct, Sites } from './language';
import { constructTestId } from './titles';
import { codeOf } from './tokens';

const version = '1';

/** What an entry records for a skip that no construct in the source explains. */
export const noConstruct = `${version}:none`;

/**
 * After its version, a fingerprint has two hashes: of the test, suite or helper that holds the construct, and of the
 * construct's code and condition.
 */
export function withFingerprints(
  file: string,
  text: SourceText,
  sites: Sites,
  conditionOf: (construct: ScopedConstruct) => Condition,
): OutlinedConstruct[] {
  const twins = new IdSource();
  return sites.constructs.map((construct) => {
    const { own, parts } = conditionOf(construct);
    const holder = constructTestId(file, sites, construct).slice(file.length);
    const code = text.slice(own);
    const content = twins.next(holder, construct.pattern, ...[code, ...parts].map((part) => spelling(file, part)));
    const fingerprint = `${version}:${stableHash(holder).slice(0, 6)}:${content.slice(0, 12)}`;
    return { ...construct, code: excerpt(code, 160), holder, fingerprint };
  });
}

export function exampleFingerprint(code: string): string {
  return `${version}:example:${stableHash(code.replace(/\s+/g, '')).slice(0, 12)}`;
}

/** Whether two fingerprints are of constructs on the same test, suite or helper. */
export function hasSameHolder(one: string, other: string): boolean {
  return one.split(':')[1] === other.split(':')[1];
}

/** False for `noConstruct` and for an example's, which no scan can find again. */
export function isOfConstruct(fingerprint: string): boolean {
  return /^\d+:[\da-f]{6}:/.test(fingerprint);
}

export function isKnownFingerprint(fingerprint: string): boolean {
  return fingerprint === noConstruct || /^1:(?:[\da-f]{6}|example):[\da-f]{12}$/.test(fingerprint);
}

/**
 * Removes what a formatter may change: comments, whitespace, quote style, trailing commas and semicolons. Code that is
 * only a comment, such as a build tag, is kept.
 */
function spelling(file: string, code: string): string {
  return (codeOf(file, code) || code)
    .replace(/[\s;]+/g, '')
    .replaceAll("'", '"')
    .replace(/,(?=[)\]}])/g, '');
}
