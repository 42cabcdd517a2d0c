import { fnmatch, splitFnmatch } from '../base/wildcard';
import type { Review, ReviewProblem, Skip } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { allowListFormat } from './keys';
import { checkLists } from './list-checks';
import { type Entry, lineOf, type ListFiles, readLists, stringIn } from './list-file';
import { requiredBy } from './required';

export interface AllowPolicy {
  /** Null when no job is named; `jobs` is then not tested. */
  readonly job: string | null;
  /** Components whose skips stay open even when listed, as `--require` names them. */
  readonly required: readonly string[];
  /** YYYY-MM-DD. */
  readonly today: string;
}

export interface AllowEntry {
  readonly entry: Entry;
  readonly review: Review;
  readonly rule: Rule;
  readonly expired: boolean;
}

/** The patterns of a `[[skip]]` or a `[[native]]` entry. */
export type Rule =
  { readonly component: string; readonly test: string } | { readonly path: string; readonly pattern: string };

/** The component of entries for skips that have no marker. */
export const noComponent = 'n/a';

export class AllowList {
  readonly files: ListFiles;
  /** The valid entries, in the order of their files and lines. */
  readonly entries: readonly AllowEntry[];
  readonly invalid: readonly ReviewProblem[];
  private readonly firstCovering: (skip: Skip) => AllowEntry | undefined;
  private readonly requires: (component: string) => boolean;

  constructor(
    files: ProjectFiles,
    readonly policy: AllowPolicy,
  ) {
    this.files = readLists(allowListFormat, files);
    const { valid, problems } = checkLists(this.files);
    this.invalid = problems;
    this.requires = requiredBy(policy.required);
    this.entries = valid.map((entry) => allowEntry(entry, policy.today));
    this.firstCovering = matcherOf(
      this.entries.filter(({ entry, expired }) => !expired && isForJob(entry, policy.job)),
    );
  }

  judge(skip: Skip): Review | null {
    return this.isRequired(skip) ? null : (this.firstCovering(skip)?.review ?? null);
  }

  isRequired({ marker }: Skip): boolean {
    return marker !== null && this.requires(marker.component);
  }
}

/** Finds the first of `holders` whose rule covers a skip. */
export function matcherOf<Holder extends { readonly rule: Rule }>(
  holders: readonly Holder[],
): (skip: Skip) => Holder | undefined {
  const firstByName = nameMatcherOf(holders);
  const native = holders.flatMap((holder) =>
    'path' in holder.rule ? [{ holder, covers: coversConstruct(holder.rule) }] : [],
  );
  return (skip) => {
    const byName = firstByName(skip);
    if (byName !== undefined) return byName;
    const excuses = skip.constructs.map((site) => native.find(({ covers }) => covers(site))?.holder);
    // Any one of a skip's constructs may be the one that skipped it, so each needs an excuse.
    return excuses.includes(undefined) ? undefined : excuses[0];
  };
}

/** Entries for one test are looked up by its name, since a list may have as many of them as there are skips. */
function nameMatcherOf<Holder extends { readonly rule: Rule }>(
  holders: readonly Holder[],
): (skip: Skip) => Holder | undefined {
  type Ordered = { readonly order: number; readonly covers: (skip: Skip) => boolean };
  const exact = new Map<string, Ordered[]>();
  const wild: Ordered[] = [];
  for (const [order, { rule }] of holders.entries()) {
    if ('path' in rule) continue;
    const { prefix, rest } = splitFnmatch(rule.test);
    const ordered = { order, covers: coversName(rule) };
    if (rest === '') exact.set(prefix, [...(exact.get(prefix) ?? []), ordered]);
    else wild.push(ordered);
  }
  return (skip) => {
    const firstIn = (rules?: readonly Ordered[]): number =>
      rules?.find(({ covers }) => covers(skip))?.order ?? Infinity;
    return holders[Math.min(firstIn(exact.get(nameOf(skip))), firstIn(wild))];
  };
}

/** What a `test` pattern is matched against. */
export function nameOf({ marker, test }: Skip): string {
  return marker?.test ?? test;
}

export function coversName({ component, test }: Extract<Rule, { test: string }>): (skip: Skip) => boolean {
  const isComponent = fnmatch(component);
  const isTest = fnmatch(test);
  return (skip) =>
    skip.marker === null
      ? component === noComponent && isTest(skip.test)
      : isComponent(skip.marker.component) && isTest(skip.marker.test);
}

export function coversConstruct({
  path,
  pattern,
}: Extract<Rule, { path: string }>): (site: Skip['constructs'][number]) => boolean {
  const isPath = fnmatch(path);
  return ({ file, construct }) => ['*', construct.pattern, construct.alsoMatches].includes(pattern) && isPath(file);
}

function allowEntry(entry: Entry, today: string): AllowEntry {
  const text = (key: string): string => stringIn(entry, key) as string;
  return {
    entry,
    review: {
      source: 'allow-list',
      reason: text('reason'),
      owner: text('owner'),
      runsForReal: text('runs_for_real'),
      file: entry.file,
      line: lineOf(entry),
    },
    rule:
      entry.table === 'skip'
        ? { component: text('component'), test: stringIn(entry, 'test') ?? '*' }
        : { path: text('path'), pattern: text('pattern') },
    expired: (stringIn(entry, 'expires') ?? today) < today,
  };
}

function isForJob(entry: Entry, job: string | null): boolean {
  const jobs = entry.fields.get('jobs')?.value as readonly string[] | undefined;
  return job === null || jobs === undefined || jobs.some((pattern) => fnmatch(pattern)(job));
}
