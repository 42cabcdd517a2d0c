import { append } from '../base/collections';
import { fnmatch, splitFnmatch } from '../base/wildcard';
import { noConstruct } from '../languages/fingerprints';
import type { Skip } from '../model/finding';

/** What a `[[skip]]` entry matches. With a fingerprint it holds for that construct of the test, and for no other. */
export interface TestRule {
  readonly component: string;
  readonly test: string;
  readonly fingerprint?: string;
  readonly constructFile?: string;
}

/** What a `[[native]]` entry matches. */
export interface ConstructRule {
  readonly path: string;
  readonly pattern: string;
  readonly fingerprint?: string;
  readonly onlyConditional?: boolean;
}

export type Rule = TestRule | ConstructRule;
export type ConstructSite = Skip['constructs'][number];

/** The component of entries for skips that have no marker. */
export const noComponent = 'n/a';

/**
 * Finds the rule that covers a skip. A list may have a rule for each skip, so rules are indexed by name or fingerprint
 * where possible.
 */
export class RuleMatcher<Holder extends { readonly rule: Rule }> {
  private readonly byName = new Map<string, Compiled<Holder>[]>();
  private readonly byFingerprint = new Map<string, Compiled<Holder>[]>();
  private readonly namePatterns: Compiled<Holder>[] = [];
  private readonly filePatterns: Compiled<Holder>[] = [];
  private size = 0;

  constructor(holders: readonly Holder[] = []) {
    for (const holder of holders) this.add(holder);
  }

  add(holder: Holder): void {
    const { rule } = holder;
    const compiled = new Compiled(holder, this.size++);
    if (rule.fingerprint !== undefined) return append(this.byFingerprint, rule.fingerprint, compiled);
    if ('path' in rule) return void this.filePatterns.push(compiled);
    const { prefix, rest } = splitFnmatch(rule.test);
    if (rest === '') append(this.byName, prefix, compiled);
    else this.namePatterns.push(compiled);
  }

  /** Any one of a skip's constructs may be the one that skipped it, so each needs an excuse. */
  find(skip: Skip): Holder | undefined {
    const named = [this.byName.get(nameOf(skip)) ?? [], this.namePatterns].flatMap(
      (rules) => rules.find((rule) => rule.covers(skip, null)) ?? [],
    );
    if (named.length > 0) return named.sort((a, b) => a.order - b.order)[0]?.holder;
    if (skip.constructs.length === 0)
      return this.byFingerprint.get(skip.example ?? noConstruct)?.find((rule) => rule.covers(skip, null))?.holder;
    const excuses = skip.constructs.map((site) => this.findFor(skip, site));
    return excuses.includes(undefined) ? undefined : excuses[0];
  }

  findFor(skip: Skip, site: ConstructSite): Holder | undefined {
    const covers = (rule: Compiled<Holder>): boolean => rule.covers(skip, site);
    return (this.byFingerprint.get(site.construct.fingerprint)?.find(covers) ?? this.filePatterns.find(covers))?.holder;
  }
}

type Covers = (skip: Skip, site: ConstructSite | null) => boolean;

/** Its patterns are compiled on first use, since each keystroke in a list makes all of its rules anew. */
class Compiled<Holder extends { readonly rule: Rule }> {
  private test: Covers | undefined;

  constructor(
    readonly holder: Holder,
    readonly order: number,
  ) {}

  covers(skip: Skip, site: ConstructSite | null): boolean {
    const { rule } = this.holder;
    this.test ??= 'path' in rule ? coversAsNative(rule) : coversAsTest(rule);
    return this.test(skip, site);
  }
}

/** What a `test` pattern is matched against. */
export function nameOf({ marker, test }: Skip): string {
  return marker?.test ?? test;
}

/** The file whose construct a rule with a fingerprint is about. */
export function constructFileOf(rule: Rule): string {
  if ('path' in rule) return splitFnmatch(rule.path).prefix;
  return rule.constructFile ?? splitFnmatch(rule.test).prefix.split('::')[0] ?? '';
}

/** `.only` silences other tests than the one that an entry names, so no entry by name covers it. */
export function coversName({ component, test }: TestRule): (skip: Skip) => boolean {
  const isComponent = fnmatch(component);
  const isTest = fnmatch(test);
  return (skip) =>
    skip.marker === null
      ? component === noComponent && isTest(skip.test) && !skip.constructs.some(isOnly)
      : isComponent(skip.marker.component) && isTest(skip.marker.test);
}

export function coversConstruct(rule: ConstructRule): (site: ConstructSite) => boolean {
  const { path, pattern, fingerprint, onlyConditional } = rule;
  const isPath = fnmatch(path);
  return (site) => {
    const { construct } = site;
    const isKind =
      pattern === '*' ? !isOnly(site) : [construct.pattern, construct.alsoMatches].includes(pattern as never);
    const isMeant =
      (fingerprint ?? construct.fingerprint) === construct.fingerprint && (!onlyConditional || construct.conditional);
    return isKind && isMeant && isPath(site.file);
  };
}

export function isOnly({ construct }: ConstructSite): boolean {
  return construct.pattern === 'only';
}

function coversAsNative(rule: ConstructRule): Covers {
  const covers = coversConstruct(rule);
  return (_, site) => site !== null && covers(site);
}

/**
 * The source scan cannot know which rows of a parameterised test a construct skips, so a review of any row excuses the
 * scanned construct. A review that names the test, suite or helper holding the construct excuses all that it skips, so
 * a review made on a machine where nothing skipped also holds where rows do.
 */
function coversAsTest(rule: TestRule): Covers {
  if (rule.fingerprint === undefined) return coversName(rule);
  const isTest = fnmatch(rule.test);
  const isExample = fnmatch(withoutOrdinal(rule.test));
  const file = constructFileOf(rule);
  return (skip, site) => {
    if (site === null) return skip.example === undefined ? isTest(skip.test) : isExample(withoutOrdinal(skip.test));
    return site.file === file && (!skip.reported || isTest(skip.test) || isTest(file + site.construct.holder));
  };
}

function withoutOrdinal(test: string): string {
  return test.replace(/ \d+\)$/, ')');
}
