import { count } from '../../base/words';
import type { TestFacts } from '../../model/facts';
import type { Format } from '../format';
import { readLines } from '../input/lines';
import { detached } from '../input/utf8';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/**
 * `ava --tap`, ava's only machine-readable output. Other TAP producers nest their tests, and mean something else by
 * TODO.
 */
export const avaTap: Format<TestFacts> = {
  id: 'ava-tap',
  kind: 'tests',
  foundAs: /^ava.*\.tap$/,
  names: /^ava.*\.tap$/,
  // A log may hold any producer's TAP, and is searched only for skip markers.
  recognises: (head, { path }) =>
    /(?:^|\/)ava[^/]*\.tap$/.test(path)
      ? /^TAP version /m.test(head)
      : !/\.(?:log|txt)$/.test(path) && /^\s*TAP version 13\s+(?:not )?ok 1 - /.test(head),
  async read(source) {
    const list = new TestList();
    const seen = { results: 0, planned: -1, ended: false };
    await readLines(source, (line, _, ended) => {
      const [, not, name, directive] = /^(not )?ok \d+ - (.*?)(?: # (SKIP|TODO))?$/s.exec(line) ?? [];
      if (/^1\.\.\d+$/.test(line)) seen.planned = Number(line.slice(3));
      else if (/^# fail \d+$/.test(line)) seen.ended = true;
      else if (name === undefined) list.addOutput(line);
      else if (ended) {
        seen.results++;
        const outcome = directive !== undefined ? 'skipped' : not === undefined ? 'passed' : 'failed';
        // With several files, each title follows a part of its file's path.
        const titles = detached(name).split(' › ').slice(-1);
        list.add(reportedTest({ outcome, name: detached(name), titles, language: 'typescript' }), '');
      }
    });
    const isWhole = seen.ended && seen.planned >= 0 && seen.planned <= seen.results;
    return testFacts({
      tests: list.all(),
      partial: isWhole ? null : `it ends after ${count(seen.results, 'test')}, without ava's summary`,
    });
  },
};
