import { baseName } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { TestFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { parseOrUndefined } from '../input/json';
import { readLines } from '../input/lines';
import { optionalObject, optionalString } from '../input/shape';
import { TestList } from './markers';
import { testFacts } from './test-facts';

const names = /^skips.*\.jsonl$/;

/** Skip markers as JSON Lines. An empty file means that nothing was skipped. */
export const skipReport: Format<TestFacts> = {
  id: 'skips-jsonl',
  kind: 'tests',
  foundAs: names,
  names,
  foundAmongReports: /\.jsonl$/,
  recognises: (head, source) =>
    /^\s*\{.{0,4000}"marker": ?"[^"]*-SKIP"/.test(head) ||
    (names.test(baseName(source.path)) && /^\s*(?:\{|$)/.test(head)),
  async read(source) {
    const list = new TestList();
    let partial: string | null = null;
    await readLines(source, (line, number, ended) => {
      const record = optionalObject(parseOrUndefined(line));
      const { component, test } = record;
      if (typeof component === 'string' && typeof test === 'string') {
        const reason = optionalString(record.reason);
        list.addMarker({ marker: { component, test }, reason }, { language: optionalString(record.lang) });
      } else {
        const cause = ended ? 'is not a marker with a `component` and a `test`' : 'is not a whole marker';
        partial ??= `line ${number}: "${excerpt(line, 40)}" ${cause}`;
      }
    });
    const tests = list.all();
    if (partial !== null && tests.length === 0) throw new ReportError(partial);
    return testFacts({ tests, partial, onlyMarkers: true });
  },
};
