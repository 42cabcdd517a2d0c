// What the formats together say about the names and places of reports. Names only choose candidates; content decides.
import { folderOf, isAbsolutePath } from '../base/paths';
import type { Facts } from '../model/facts';
import { formats } from './registry';

export const outputFolders = formats.flatMap((format) => format.outputFolder ?? []);
export const sandboxes = formats.flatMap((format) => format.sandbox ?? []);

/** Report folders: those that many tools share, and those that formats declare. */
export const usualFolders = ['coverage', 'reports', 'test-results', ...formats.flatMap(({ folders = [] }) => folders)];

/** Any file with a report's extension, at any depth under a folder with one of these names, is a candidate. */
export const reportFolders: ReadonlySet<string> = new Set(usualFolders.map((path) => path.replace(/\/.*/, '')));

/** A run's stamp. It is discovered like a report, and stands for the reports that it lists. */
export const stampName = 'unproven-stamp.json';

export function hasReportName(name: string): boolean {
  return name === stampName || formats.some((format) => format.foundAs?.test(name));
}

export function hasReportExtension(name: string): boolean {
  if (name.startsWith('.')) return false;
  return (
    /\.(?:xml|json)$/.test(name) ||
    formats.some((format) => format.foundAmongReports?.test(name)) ||
    hasReportName(name)
  );
}

export function isSandboxReport(path: string): boolean {
  return sandboxes.some(({ ending }) => path.endsWith(ending));
}

/**
 * The folder from which a report's paths are resolved. For a report in a sandbox that is the sandbox's parent, so that
 * the paths lead to the project's files and not to their copies.
 */
export function startingFolderOf(report: string, facts: Facts | null = null): string {
  if (isAbsolutePath(report)) return '';
  const sandbox = sandboxes.find(({ ending }) => report.endsWith(ending));
  if (sandbox === undefined) return folderOf(report);
  // The sandbox may have any name. It ends where the path of the report's source begins.
  const segments = report.split('/');
  const source = facts?.kind === 'mutation' ? facts.files[0]?.path : undefined;
  const at = source === undefined ? segments.indexOf(sandbox.name) : segments.length - source.split('/').length - 1;
  return segments.slice(0, Math.max(at, 0)).join('/');
}
