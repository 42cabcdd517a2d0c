import type { ReportedTest, SkipMarker } from '../../model/facts';
import { plainOutput } from '../input/terminal';
import { detached } from '../input/utf8';
import { reportedTest } from './test-facts';

interface FoundMarker {
  readonly marker: SkipMarker;
  readonly reason: string | null;
}

const opening = '-SKIP component=';

/** Each `AG-SKIP component=… test=… reason=…` in a message or in output, whatever stands in place of `AG`. */
function markersIn(output: string): FoundMarker[] {
  if (!output.includes(opening)) return [];
  const found = new Map<string, FoundMarker>();
  for (const line of plainOutput(output).split('\n')) {
    const start = line.indexOf(opening);
    const testAt = line.indexOf(' test=', start);
    if (start < 0 || testAt < 0) continue;
    const reasonAt = line.indexOf(' reason=', testAt);
    const component = line.slice(start + opening.length, testAt);
    const test = line.slice(testAt + ' test='.length, reasonAt < 0 ? undefined : reasonAt).trim();
    // A compiler's warning or a traceback may quote the helper's own format string.
    if (!/^[^\s{%$"']+$/.test(component)) continue;
    const marker = { component: detached(component), test: detached(test) };
    const reason = reasonAt < 0 ? '' : line.slice(reasonAt + ' reason='.length).trim();
    if (!found.has(markerKey(marker))) found.set(markerKey(marker), { marker, reason: detached(reason) || null });
  }
  return [...found.values()];
}

/** Gathers a report's tests. A marker makes a skip of the test that printed it, and one marker counts once. */
export class TestList {
  private readonly tests: ReportedTest[] = [];
  private readonly claimed = new Set<string>();
  private readonly loose = new Map<string, ReportedTest>();

  /** `output` is the test's skip message and all that it printed. */
  add(test: ReportedTest, output: string): void {
    const markers = markersIn(output);
    if (markers.length === 0 || test.outcome === 'failed') this.tests.push(test);
    for (const { marker, reason } of markers) {
      this.claimed.add(markerKey(marker));
      this.tests.push({ ...test, outcome: 'skipped', marker, reason });
    }
  }

  /** Output that belongs to no one test. */
  addOutput(output: string, context: Partial<ReportedTest> = {}): void {
    for (const found of markersIn(output)) this.addMarker(found, context);
  }

  addMarker({ marker, reason }: FoundMarker, context: Partial<ReportedTest>): void {
    const skip = reportedTest({ ...context, outcome: 'skipped', name: marker.test, marker, reason });
    if (!this.loose.has(markerKey(marker))) this.loose.set(markerKey(marker), skip);
  }

  /** A marker printed outside any test turns the passed test that it names into a skip, if only one test has that name. */
  all(): ReportedTest[] {
    const loose = [...this.loose].flatMap(([key, test]) => (this.claimed.has(key) ? [] : [test]));
    if (loose.length === 0) return this.tests;
    const passesByName = new Map<string, ReportedTest | null>();
    for (const test of this.tests) {
      passesByName.set(test.name, passesByName.has(test.name) || test.outcome !== 'passed' ? null : test);
    }
    const replaced = new Set<ReportedTest>();
    const skips = loose.map((skip) => {
      const pass = passesByName.get(skip.name);
      if (!pass) return skip;
      replaced.add(pass);
      return { ...pass, outcome: skip.outcome, marker: skip.marker, reason: skip.reason };
    });
    return [...this.tests.filter((test) => !replaced.has(test)), ...skips];
  }
}

function markerKey({ component, test }: SkipMarker): string {
  return `${component} ${test}`;
}
