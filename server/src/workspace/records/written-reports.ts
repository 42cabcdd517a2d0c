import { stampName } from '../../formats/places';
import { readReport } from '../../formats/read-report';
import type { Facts } from '../../model/facts';
import { baseName } from '../../base/paths';
import type { Policy } from '../../config/policy';
import { discover } from '../discovery/discovery';
import { expandReportPattern } from '../discovery/named-reports';
import { wantedReports } from '../discovery/wanted-reports';
import { statKeyOf, statOf } from '../disk/listing';
import { reportSource } from '../disk/report-source';
import type { Root } from '../disk/root';

export interface WrittenReport {
  /** From the root, or absolute outside it. */
  readonly path: string;
  /** The report and the files beside it that it is read with, as absolute paths. */
  readonly files: readonly string[];
  readonly facts: Facts | null;
  /** Why it is unreadable or not whole. */
  readonly trouble: string | null;
}

/** The state of each file that may be a report, by path: under `folders`, and with a `policy` wherever `check` looks. */
export async function reportStates(
  root: Root,
  policy: Policy | null,
  folders: readonly string[],
): Promise<Map<string, string>> {
  const named = folders.flatMap((folder) => reportsUnder(root, folder));
  const found = policy === null ? [] : await discoveredReports(root, policy);
  const states = new Map<string, string>();
  for (const path of [...found, ...named]) {
    const stats = statOf(root.absolute(path));
    if (stats?.isFile() && baseName(path) !== stampName) states.set(path, statKeyOf(stats));
  }
  return states;
}

async function discoveredReports(root: Root, policy: Policy): Promise<string[]> {
  const { candidates } = await discover(root, [], () => undefined);
  return wantedReports(root, undefined, policy, candidates).reports.flatMap(({ path, ignored }) =>
    ignored ? [] : path,
  );
}

/** The files under an absolute folder that may be reports. */
export function reportsUnder(root: Root, folder: string): string[] {
  return statOf(folder) === null ? [] : expandReportPattern(root.path, folder).files.map((file) => root.nameOf(file));
}

/** Those of the files that are reports. */
export async function readWritten(root: Root, paths: readonly string[]): Promise<WrittenReport[]> {
  const written: WrittenReport[] = [];
  for (const path of paths) {
    const statKeys = new Map<string, string>();
    const source = reportSource(root.absolute(path), {
      root,
      pause: () => undefined,
      statKeys,
      onBytes: () => undefined,
    });
    const result = source === null ? null : await readReport(source);
    if (result === null || result.status === 'other' || (source?.size === 0 && path.endsWith('.log'))) continue;
    const files = [...statKeys.keys()].filter((file) => statOf(file)?.isFile());
    if (result.status === 'read') written.push({ path, files, facts: result.facts, trouble: result.facts.partial });
    else written.push({ path, files, facts: null, trouble: result.message });
  }
  return written;
}
