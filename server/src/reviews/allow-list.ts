import { fnmatch } from '../base/wildcard';
import type { Review, ReviewProblem, Skip } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { type Rule, RuleMatcher } from './allow-rules';
import { allowListFormat } from './keys';
import { checkLists } from './list-checks';
import { type Entry, lineOf, type ListFiles, onceForFields, readLists, stringIn } from './list-file';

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

export class AllowList {
  readonly files: ListFiles;
  /** The valid entries, in the order of their files and lines. */
  readonly entries: readonly AllowEntry[];
  readonly invalid: readonly ReviewProblem[];
  /** The entries that apply today, in this job. */
  readonly inForce: readonly AllowEntry[];
  private readonly matcher: RuleMatcher<AllowEntry>;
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
    this.inForce = this.entries.filter(({ entry, expired }) => !expired && isForJob(entry, policy.job));
    this.matcher = new RuleMatcher(this.inForce);
  }

  judge(skip: Skip): Review | null {
    return this.isRequired(skip) ? null : (this.matcher.find(skip)?.review ?? null);
  }

  isRequired({ marker }: Skip): boolean {
    return marker !== null && this.requires(marker.component);
  }
}

/** Each value is a comma list of components, patterns, families (`oci` takes in `oci:docker`) or `all`. */
function requiredBy(values: readonly string[]): (component: string) => boolean {
  const matchers = values
    .flatMap((value) => value.split(/,(?![^[]*\])/))
    .map((name) => name.trim())
    .flatMap((name) => (name === 'all' ? ['*'] : [name, `${name}:*`]))
    .map((pattern) => fnmatch(pattern));
  return (component) => matchers.some((matches) => matches(component));
}

function allowEntry(entry: Entry, today: string): AllowEntry {
  const { reason, owner, runsForReal, rule, expires } = saidBy(entry);
  const review: Review = { source: 'allow-list', reason, owner, runsForReal, file: entry.file, line: lineOf(entry) };
  return { entry, review, rule, expired: (expires ?? today) < today };
}

const saidBy = onceForFields((entry) => {
  const text = (key: string): string => stringIn(entry, key) as string;
  const fingerprint = stringIn(entry, 'fingerprint') ?? undefined;
  return {
    reason: text('reason'),
    owner: text('owner'),
    runsForReal: text('runs_for_real'),
    rule:
      entry.table === 'skip'
        ? {
            component: text('component'),
            test: stringIn(entry, 'test') ?? '*',
            fingerprint,
            constructFile: stringIn(entry, 'construct_file') ?? undefined,
          }
        : { path: text('path'), pattern: text('pattern'), fingerprint, onlyConditional: entry.fields.has('scope') },
    expires: stringIn(entry, 'expires'),
  };
});

function isForJob(entry: Entry, job: string | null): boolean {
  if (job === null) return true;
  const jobs = entry.fields.get('jobs')?.value as readonly string[] | undefined;
  return jobs === undefined || jobs.some((pattern) => fnmatch(pattern)(job));
}
