import type { Stats } from 'node:fs';
import { sampleOf } from '../../base/collections';
import { baseName } from '../../base/paths';
import { hasReportName, reportFolders } from '../../formats/places';
import { sameMoment } from '../../locate/text-seen';
import type { Report } from '../../model/report';
import type { DiskFiles, SavedFile } from '../disk/disk-files';
import { statOf } from '../disk/listing';
import type { Root } from '../disk/root';

const sampleSize = 64;

/**
 * When a report was written. An archive from another time zone can date it later than the moment at which it was
 * unpacked, which the file's change time records and no program can set.
 */
export function dateOfReport(stats: Stats | null): Pick<Report, 'writtenAt' | 'futureDated'> {
  if (stats === null) return { writtenAt: 0, futureDated: false };
  const { mtimeMs, ctimeMs } = stats;
  return { writtenAt: Math.min(mtimeMs, ctimeMs), futureDated: mtimeMs > ctimeMs + sameMoment };
}

/**
 * When a clone, a copy or an unpacked archive laid the project's files down. Such files' times tell when they
 * arrived, and nothing of when they were last edited.
 */
export class Arrival {
  private readonly times: readonly number[];

  constructor(files: DiskFiles, root: Root) {
    const isAmongReports = (file: string): boolean =>
      [...reportFolders].some((name) => `/${file}`.includes(`/${name}/`));
    const own = files.inScope().filter((file) => !hasReportName(baseName(file)) && !isAmongReports(file));
    this.times = sampleOf(own, sampleSize)
      .flatMap((file) => statOf(root.absolute(file))?.mtimeMs ?? [])
      .sort((a, b) => a - b);
  }

  /** Whether the whole tree, this file with it, arrived together with a report or after it, and is untouched since. */
  explains(file: SavedFile, reportWrittenAt: number): boolean {
    const { times } = this;
    const first = times[0];
    const middle = times[(times.length - 1) >> 1];
    if (first === undefined || middle === undefined || first < reportWrittenAt - sameMoment) return false;
    const neverRewritten = Math.abs(file.modifiedAt - file.createdAt) < 20;
    // One or two files cannot show that a whole tree arrived, unless they were created along with the report.
    if (times.length < 3) return neverRewritten && file.modifiedAt - reportWrittenAt < 250;
    return file.modifiedAt <= middle + Math.max(4 * (middle - first), neverRewritten ? sameMoment : 100);
  }
}
