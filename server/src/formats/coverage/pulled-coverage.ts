import { excerpt } from '../../base/words';
import { ANONYMOUS_BRANCHES, type CoverageFacts } from '../../model/facts';
import type { SharedCoverage } from '../../model/shared';
import type { Format } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, countOf, lineOf, objectOf, stringOf } from '../input/shape';
import { CoverageBuilder, coverageFacts } from './coverage-builder';

export const pulledCoverageName = 'unproven-coverage.json';

export function writePulledCoverage(files: readonly (SharedCoverage & { readonly path: string })[]): string {
  return `${JSON.stringify({ unprovenCoverage: 1, files })}\n`;
}

/** The coverage that `unproven pull` fetches. LCOV cannot be used, since it cannot hold Go's statement totals. */
export const pulledCoverage: Format<CoverageFacts> = {
  id: 'unproven-coverage',
  kind: 'coverage',
  names: /^unproven-coverage\.json$/,
  recognises: (head) => hasKey(head, 1, 'unprovenCoverage'),
  async read(source) {
    const builder = new CoverageBuilder();
    const plan = { members: { files: { each: { shrink: (file: unknown) => addFile(file, builder) } } } };
    arrayOf(objectOf(await readJson(source, plan), 'the report').files, '`files`');
    return coverageFacts({ files: builder.files(), fidelity: 'native' });
  },
};

function addFile(value: unknown, builder: CoverageBuilder): null {
  const file = objectOf(value, 'an entry of `files`');
  const path = stringOf(file.path, 'the `path` of a file');
  const what = `the coverage of ${excerpt(path, 200)}`;
  for (const line of arrayOf(file.covered, what)) builder.addLine(lineOf(line, what), 1);
  for (const line of arrayOf(file.missed, what)) builder.addLine(lineOf(line, what), 0);
  for (const [line, taken, total] of arrayOf(file.partial, what).map((arms) => arrayOf(arms, what)))
    builder.addBranches(lineOf(line, what), ANONYMOUS_BRANCHES, countOf(taken, what), countOf(total, what));
  const totals = objectOf(file.totals, what);
  const total = countOf(totals.total, what);
  const covered = Math.min(countOf(totals.covered, what), total);
  builder.endFile(path, { covered, total, unit: totals.unit === 'statements' ? 'statements' : 'lines' });
  return null;
}
