import { join } from 'node:path';
import { stampName } from '../../formats/places';
import { type Stamp, type StampedReport, type StampedStep, stepLabel } from '../../model/stamp';
import { statKeyOf, statOf } from '../disk/listing';
import { realPathOf, type Root } from '../disk/root';
import { digestOfFile, digestOfText, isSource } from './digests';
import { hasSeen } from './tree';
import type { Stamped } from './with-stamp';

interface Claim {
  readonly stamp: Stamp;
  readonly step: StampedStep;
  readonly report: StampedReport;
  /** The absolute folder of the stamp. */
  readonly folder: string;
  readonly isOutdated: boolean;
  readonly isLocal: boolean;
}

/** Checks reports against the digests in their stamps. A file is read again only when it has changed. */
export class StampedReports {
  private readonly checked = new WeakMap<StampedReport, { readonly state: string; readonly stamped: Stamped }>();
  private readonly sources = new WeakMap<object, { readonly state: string; readonly isUnchanged: boolean }>();

  constructor(
    private readonly root: Root,
    private readonly isListed: (file: string) => boolean,
  ) {}

  async check(claim: Claim): Promise<Stamped> {
    const { stamp, step, report, folder, isOutdated, isLocal } = claim;
    const state = [
      isOutdated,
      ...Object.keys(report.digests).map((file) => statKeyOf(statOf(join(folder, file)))),
    ].join();
    const known = this.checked.get(report);
    if (known?.state === state) return known.stamped;
    const stamped: Stamped = {
      stamp: {
        job: stamp.job,
        commit: stamp.commit,
        label: stepLabel(step),
        step: step.id,
        isOutdated,
        knowsFolder: report.source === undefined && !stamp.onlySources,
        local: isLocal ? { run: stamp.id, treeSince: Date.parse(stamp.treeSince) } : null,
        saw: (file, text) => {
          if (Object.hasOwn(stamp.tree, file) || Object.hasOwn(stamp.rewritten, file))
            return hasSeen(stamp, file, digestOfText(text));
          return isSource(file) && this.isListed(file) ? false : null;
        },
      },
      folder: report.folder,
      finishedAt: Date.parse(step.finishedAt ?? stamp.startedAt),
      // The gate cannot judge unless all the shards of an export have come, and together those are a whole run.
      subset: step.subset && (isLocal || stamp.shard?.isOfWhole !== true),
      isShard: stamp.shard !== undefined,
      trouble: await this.troubleOf(claim),
    };
    this.checked.set(report, { state, stamped });
    return stamped;
  }

  /** Whether the file that a report was copied from is still as it was. */
  async isUnchanged(source: NonNullable<StampedReport['source']>): Promise<boolean> {
    const path = this.root.absolute(source.path);
    const state = statKeyOf(statOf(path));
    const known = this.sources.get(source);
    const isUnchanged = known?.state === state ? known.isUnchanged : (await digestOfFile(path)) === source.digest;
    this.sources.set(source, { state, isUnchanged });
    return isUnchanged;
  }

  private async troubleOf({ report: { path, digests }, folder, isLocal }: Claim): Promise<string | null> {
    for (const [file, digest] of Object.entries(digests)) {
      if ((await digestOfFile(join(folder, file))) === digest) continue;
      const isMissing = realPathOf(join(folder, file)) === null;
      const how = isMissing ? 'is missing, though its stamp names it' : 'differs from the digest in its stamp';
      const remedy = isLocal ? 'Run' : 'Fetch the whole folder again, or run';
      return `${file === path ? 'It' : file} ${how}, ${this.root.nameOf(join(folder, stampName))}. ${remedy} \`unproven run\` again.`;
    }
    return null;
  }
}
