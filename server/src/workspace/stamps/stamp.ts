// The stored form of a stamp: which source a run saw, and which reports it wrote.
import { leavesRoot, normalisePath } from '../../base/paths';
import { isObject } from '../../formats/input/shape';

export const stampVersion = 1;

export interface Stamp {
  readonly version: typeof stampVersion;
  readonly job: string | null;
  readonly commit: string | null;
  readonly commands: readonly StampedCommand[];
  /** The digest of each source and test file as the run began, by its path from the root. */
  readonly sources: Readonly<Record<string, string>>;
}

export interface StampedCommand {
  readonly command: string;
  /** Where it ran, from the root. */
  readonly folder: string;
  /** Null when a signal ended it. */
  readonly exitStatus: number | null;
  /** False for a status that only says that mutants survived. */
  readonly failed: boolean;
  /** In ISO 8601. */
  readonly finishedAt: string;
  /** It tested only some of the mutants. */
  readonly subset: boolean;
  readonly reports: readonly StampedReport[];
}

export interface StampedReport {
  /** From the stamp's folder, or from the root for a stamp in the cache. */
  readonly path: string;
  /** Where the search for its source paths starts, from the root. */
  readonly folder: string;
  /** Of the report and of the files that it is read with, by paths like `path`. */
  readonly digests: Readonly<Record<string, string>>;
}

export function stampText(stamp: Stamp): string {
  return `${JSON.stringify(stamp, null, 1)}\n`;
}

/** A stamp, or why the text is none. */
export function parseStamp(text: string): Stamp | string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return 'It is cut short or is not JSON. Run `unproven run` again, or delete it.';
  }
  if (isObject(value) && typeof value.version === 'number' && value.version !== stampVersion)
    return `It has version ${value.version}, and this Unproven reads only version ${stampVersion}. Update Unproven.`;
  const staysBeside = ({ digests }: StampedReport): boolean => !Object.keys(digests).some(isOutside);
  if (isStamp(value) && value.commands.every(({ reports }) => reports.every(staysBeside))) return value;
  return 'It does not have the form of a stamp. Run `unproven run` again, or delete it.';
}

export function isStamp(value: unknown): value is Stamp {
  return (
    isObject(value) &&
    value.version === stampVersion &&
    (value.job === null || typeof value.job === 'string') &&
    (value.commit === null || (typeof value.commit === 'string' && /^[\da-f]{40,64}$/.test(value.commit))) &&
    areDigests(value.sources) &&
    Array.isArray(value.commands) &&
    value.commands.every(isCommand)
  );
}

function isCommand(value: unknown): boolean {
  return (
    isObject(value) &&
    typeof value.command === 'string' &&
    typeof value.folder === 'string' &&
    (value.exitStatus === null || typeof value.exitStatus === 'number') &&
    typeof value.failed === 'boolean' &&
    typeof value.subset === 'boolean' &&
    typeof value.finishedAt === 'string' &&
    !Number.isNaN(Date.parse(value.finishedAt)) &&
    Array.isArray(value.reports) &&
    value.reports.every(isReport)
  );
}

function isReport(value: unknown): boolean {
  if (!isObject(value) || typeof value.path !== 'string' || typeof value.folder !== 'string') return false;
  return !isOutside(value.folder) && areDigests(value.digests) && Object.hasOwn(value.digests, value.path);
}

function areDigests(value: unknown): value is Record<string, string> {
  return isObject(value) && Object.values(value).every((digest) => typeof digest === 'string');
}

function isOutside(path: string): boolean {
  return leavesRoot(normalisePath(path));
}
