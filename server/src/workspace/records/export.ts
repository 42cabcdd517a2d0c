// `--out`: a run's stamp and reports in a folder that is to be uploaded.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Stamp, StampedReport, StampedStep } from '../../model/stamp';
import { type Root, within } from '../disk/root';
import { isSource } from './digests';
import { readStamp } from './read-stamp';
import { removeQuietly, writeStamp } from './run-folders';
import { anyContent, hasSeen, type TreeFiles } from './tree';

/** Each run copies its reports into a new folder of this form, so it overwrites nothing and later removes only its own. */
const ownFolder = /^unproven-\w+-\d+-\w+(?=\/)/;

/**
 * Writes a run to the `--out` folder. It adds to an earlier export of the same job, shard and tree, and replaces any
 * other.
 */
export class Export {
  private readonly earlier: Stamp | null;
  private readonly tree: Stamp['tree'];
  private readonly addsUp: boolean;

  constructor(
    private readonly root: Root,
    private readonly out: string,
    stamp: Stamp,
    files: TreeFiles,
  ) {
    mkdirSync(out, { recursive: true });
    const earlier = readStamp(out);
    this.earlier = typeof earlier === 'string' ? null : earlier;
    // Untracked files other than source, such as local settings, are left out, since the clone that judges the export
    // lacks them.
    this.tree = Object.fromEntries(Object.entries(stamp.tree).filter(([file]) => files.get(file) || isSource(file)));
    const before = this.earlier;
    this.addsUp =
      before !== null &&
      before.job === stamp.job &&
      JSON.stringify(before.shard) === JSON.stringify(stamp.shard) &&
      Object.keys({ ...before.tree, ...this.tree }).every((file) => hasSeen(before, file, stamp.tree[file] ?? null));
  }

  /** `folder` is that of the run. A stamp with a step that is still pending cannot pass for a finished export. */
  write(stamp: Stamp, folder: string): void {
    const { earlier, out } = this;
    const steps = stamp.steps.map((step) => ({
      ...step,
      reports: step.reports.map((one) => this.copied(one, stamp, folder)),
    }));
    const before = this.addsUp ? earlier : null;
    const kept = before?.steps.filter((old) => !steps.some((step) => repeats(step, old))) ?? [];
    const rewritten = Object.entries({ ...before?.rewritten, ...stamp.rewritten }).filter(
      ([, digest]) => digest !== anyContent,
    );
    writeStamp(out, {
      ...stamp,
      steps: [...kept, ...steps],
      leftOut: [...(before?.leftOut ?? []), ...stamp.leftOut],
      tree: before?.tree ?? this.tree,
      rewritten: Object.fromEntries(rewritten),
    });
    if (stamp.state === 'running') return;
    const inUse = new Set(filesOf([...kept, ...steps]));
    const foldersInUse = new Set([...inUse].map((file) => ownFolder.exec(file)?.[0]));
    for (const file of filesOf(earlier?.steps ?? []).filter((one) => !inUse.has(one))) {
      const own = ownFolder.exec(file)?.[0];
      if (own !== undefined) removeQuietly(join(out, foldersInUse.has(own) ? file : own));
    }
  }

  /** A report that the command wrote into the folder of `--out` itself is named where it lies. */
  private copied(report: StampedReport, { id }: Stamp, folder: string): StampedReport {
    const { source } = report;
    const inPlace = source === undefined ? null : within(this.out, this.root.absolute(source.path));
    if (inPlace !== null && source !== undefined && Object.keys(report.digests).length === 1)
      return { ...report, path: inPlace, digests: { [inPlace]: source.digest }, source: undefined };
    const nameOf = (file: string): string => `unproven-${id}/${file}`;
    for (const file of Object.keys(report.digests)) {
      const copy = join(this.out, nameOf(file));
      mkdirSync(dirname(copy), { recursive: true });
      if (!existsSync(copy)) copyFileSync(join(folder, file), copy);
    }
    const digests = Object.fromEntries(Object.entries(report.digests).map(([file, digest]) => [nameOf(file), digest]));
    return { ...report, path: nameOf(report.path), digests };
  }
}

function repeats(step: StampedStep, old: StampedStep): boolean {
  const placesOf = ({ reports }: StampedStep): string[] => reports.map(({ source, path }) => source?.path ?? path);
  const covers = old.kinds.every((kind) => step.kinds.includes(kind)) || old.outcome !== 'done';
  return (step.id === old.id && covers) || placesOf(step).some((place) => placesOf(old).includes(place));
}

function filesOf(steps: readonly StampedStep[]): string[] {
  return steps.flatMap(({ reports }) => reports.flatMap(({ digests }) => Object.keys(digests)));
}
