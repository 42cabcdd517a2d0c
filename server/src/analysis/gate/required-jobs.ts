import { someOf } from '../../base/words';
import type { Report } from '../../model/report';

/** A sentence for each job of `[jobs] required` of which no report has arrived. */
export function missingJobs(
  required: readonly string[],
  reports: readonly Report[],
  stamped: readonly string[],
): string[] {
  const jobs = new Set([
    ...stamped,
    ...reports.flatMap(({ job, path, facts }) => (facts === null || job === path ? [] : job)),
  ]);
  const found = jobs.size === 0 ? 'No report names its job.' : `The reports are from ${someOf([...jobs].sort())}.`;
  return required
    .filter((job) => !jobs.has(job))
    .map(
      (job) =>
        `There is no report from the job ${job}, which [jobs] in unproven.toml requires. ${found} Stamp its reports with \`unproven run --job\`, or put them in a folder of that name under --artifact.`,
    );
}
