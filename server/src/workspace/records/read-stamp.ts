// Reads a stamp of any version, which may come from anywhere.
import { leavesRoot, normalisePath } from '../../base/paths';
import { parseOrUndefined } from '../../formats/input/json';
import { isObject } from '../../formats/input/shape';
import { mostShards } from '../../model/run';
import { type Stamp, stampVersion } from '../../model/stamp';

/** A stamp, or why the text is none. */
export function parseStamp(text: string): Stamp | string {
  const value = parseOrUndefined(text);
  if (value === undefined) return 'It is cut short or is not JSON. Run `unproven run` again, or delete it.';
  if (isObject(value) && typeof value.version === 'number' && value.version > stampVersion)
    return `It has version ${value.version}, and this Unproven reads only up to version ${stampVersion}. Update Unproven.`;
  const stamp = isObject(value) && value.version === 1 ? fromVersion1(value) : value;
  return isStamp(stamp) ? stamp : 'It does not have the form of a stamp. Run `unproven run` again, or delete it.';
}

/** Version 1 was written when all had ended. It had `sources` for the tree, and `commands` for the steps. */
function fromVersion1({ job, commit, sources, commands }: Record<string, unknown>): unknown {
  const steps = (Array.isArray(commands) ? commands : [null]).map((one: unknown, index) => {
    if (!isObject(one) || typeof one.failed !== 'boolean' || !Array.isArray(one.reports)) return null;
    const { command, folder, exitStatus, failed, finishedAt, subset, reports } = one;
    const ending = typeof exitStatus === 'number' && exitStatus !== 0 ? `ended with status ${exitStatus}` : 'failed';
    return {
      id: String(index),
      name: typeof command === 'string' ? command.replace(/^(?:\w+=\S* )*| .*/gs, '') : null,
      folder,
      kinds: [],
      given: false,
      outcome: failed ? 'failed' : 'done',
      failure: failed ? `It ${ending}${reports.length === 0 ? ' and wrote no report' : ''}` : null,
      finishedAt,
      subset,
      reports: reports.map((report: unknown) => isObject(report) && { ...report, kind: null }),
    };
  });
  const never = new Date(0).toISOString();
  const unknown = { id: '', origin: '', startedAt: never, treeSince: never, whole: null, request: null, leftOut: [] };
  return {
    ...unknown,
    version: stampVersion,
    state: 'complete',
    job,
    commit,
    steps,
    tree: sources,
    rewritten: {},
    onlySources: true,
  };
}

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === 'string';
const flag: Check = (value) => typeof value === 'boolean';
const amount: Check = (value) => Number.isInteger(value) && (value as number) >= 1 && (value as number) <= mostShards;
const time: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value));
const path: Check = (value) => typeof value === 'string' && !leavesRoot(normalisePath(value));
const oneOf =
  (...values: unknown[]): Check =>
  (value) =>
    values.includes(value);
const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const byPath =
  (check: Check): Check =>
  (value) =>
    isObject(value) &&
    Object.entries(value).every(([key, own]) => (!/^\/|\.\.|[:\\]/.test(key) || path(key)) && check(own));
const having =
  (checks: Record<string, Check>): Check =>
  (value) =>
    isObject(value) && Object.entries(checks).every(([key, check]) => check(value[key]));

const kind = oneOf('tests', 'coverage', 'mutation');
const source = having({ path: text, digest: text });
const hasReportFields = having({
  path,
  kind: orNull(kind),
  folder: path,
  digests: byPath(text),
  source: (value) => value === undefined || source(value),
});
const report: Check = (value) => {
  const { digests, path: own } = value as { digests: object; path: string };
  return hasReportFields(value) && Object.hasOwn(digests, own);
};
const step = having({
  id: text,
  name: text,
  folder: text,
  kinds: listOf(kind),
  given: flag,
  outcome: oneOf('pending', 'done', 'failed', 'not-run', 'not-started'),
  failure: orNull(text),
  finishedAt: orNull(time),
  subset: flag,
  reports: listOf((value) => isObject(value) && report(value)),
});
const isStamp = having({
  version: oneOf(stampVersion),
  id: text,
  origin: text,
  job: orNull(text),
  commit: orNull((value) => typeof value === 'string' && /^[\da-f]{40,64}$/.test(value)),
  startedAt: time,
  state: oneOf('running', 'complete', 'cancelled'),
  whole: orNull(having({ folder: text, kinds: listOf(kind) })),
  request: orNull(text),
  base: (value) => value === undefined || text(value),
  shard: (value) => value === undefined || having({ index: amount, of: amount, isOfWhole: flag })(value),
  steps: listOf(step),
  leftOut: listOf(having({ folder: text, reason: text, isHarmless: flag })),
  tree: byPath(text),
  rewritten: byPath(orNull(text)),
  treeSince: time,
}) as (value: unknown) => value is Stamp;
