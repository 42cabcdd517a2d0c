import type { TestFacts } from '../../model/facts';
import { type Format, NotAReport } from '../format';
import { readLines } from '../input/lines';
import { mayBeLog } from '../input/terminal';
import { TestList } from './markers';
import { testFacts } from './test-facts';

/** Any other log, for the skip markers in it. */
export const markerLog: Format<TestFacts> = {
  id: 'skip-marker-log',
  kind: 'tests',
  // The first marker may come long after the first 64 KiB, so the file's extension alone is enough.
  recognises: (head, source) =>
    (/\.(?:log|txt)$/.test(source.path) && head.trim() !== '') ||
    (head.includes('-SKIP component=') && mayBeLog(head, source.path)),
  async read(source) {
    const list = new TestList();
    await readLines(source, (line) => list.addOutput(line));
    const tests = list.all();
    if (tests.length === 0) throw new NotAReport('it is a log without skip markers');
    return testFacts({ tests, onlyMarkers: true });
  },
};
