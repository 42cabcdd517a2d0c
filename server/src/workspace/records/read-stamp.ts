// Reads a stamp of any version, which may come from anywhere.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { leavesRoot, normalisePath } from '../../base/paths';
import { parseOrUndefined } from '../../formats/input/json';
import { isObject } from '../../formats/input/shape';
import { stampName } from '../../formats/places';
import { mostShards } from '../../model/run';
import { type Stamp, stampVersion } from '../../model/stamp';
import { readText } from '../disk/text-files';

/** The stamp in a folder, or a message saying why there is none. */
export function readStamp(folder: string): Stamp | string {
  let cause = 'there is no such file';
  const text = readText(join(folder, stampName), (failure) => (cause = failure))?.text;
  if (text === undefined) return `It cannot be read: ${cause}.`;
  const value = parseOrUndefined(text);
  if (value === undefined) return 'It is cut short or is not JSON. Run `unproven run` again, or delete it.';
  if (isObject(value) && typeof value.version === 'number' && value.version > stampVersion)
    return `It has version ${value.version}, and this Unproven reads only up to version ${stampVersion}. Update Unproven.`;
  const stamp = isObject(value) && value.version === 1 ? fromVersion1(value) : value;
  return stampForm.safeParse(stamp).success
    ? (stamp as Stamp)
    : 'It does not have the form of a stamp. Run `unproven run` again, or delete it.';
}

/** A version 1 stamp always describes a finished run. It has `sources` for the tree, and `commands` for the steps. */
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

const text = z.string();
const flag = z.boolean();
const amount = z.int().check(z.gte(1), z.lte(mostShards));
const time = text.check(z.refine((value) => !Number.isNaN(Date.parse(value))));
// Normalising every path of a large tree is slow, so only the suspicious ones are.
const path = text.check(z.refine((value) => !/^\/|\.\.|[:\\]/.test(value) || !leavesRoot(normalisePath(value))));
const kind = z.enum(['tests', 'coverage', 'mutation']);

const report = z
  .object({
    path,
    kind: z.nullable(kind),
    folder: path,
    digests: z.record(path, text),
    source: z.optional(z.object({ path: text, digest: text })),
  })
  .check(z.refine((own) => Object.hasOwn(own.digests, own.path)));

const step = z.object({
  id: text,
  name: text,
  folder: text,
  kinds: z.array(kind),
  given: flag,
  outcome: z.enum(['pending', 'done', 'failed', 'not-run', 'not-started']),
  failure: z.nullable(text),
  finishedAt: z.nullable(time),
  subset: flag,
  reports: z.array(report),
});

const stampForm = z.object({
  version: z.literal(stampVersion),
  id: text,
  origin: text,
  job: z.nullable(text),
  commit: z.nullable(text.check(z.regex(/^[\da-f]{40,64}$/))),
  startedAt: time,
  state: z.enum(['running', 'complete', 'cancelled']),
  whole: z.nullable(z.object({ folder: text, kinds: z.array(kind) })),
  request: z.nullable(text),
  base: z.optional(text),
  shard: z.optional(z.object({ index: amount, of: amount, isOfWhole: flag })),
  steps: z.array(step),
  leftOut: z.array(z.object({ folder: text, reason: text, isHarmless: flag })),
  tree: z.record(path, text),
  rewritten: z.record(path, z.nullable(text)),
  treeSince: time,
});
