import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a project's tools said of their own run, read from their output under `reference/`. */
export interface ToolSummary {
  coverage?: { covered: number; total: number } | { percent: string };
  /** By file, where the tool lists them. */
  missedLines?: Record<string, number[]>;
  mutants?: { detected: number; survived: number; uncovered: number };
  /** `file:line` of each survivor, sorted, where the tool lists them. */
  survivors?: string[];
  /** Includes the tests that pass after printing a skip marker, which their runner cannot know about. */
  skipped: number;
}

export function toolSummary(project: string, folder: string): ToolSummary {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const output = (name: string) => read(`reference/${name}.txt`);
  return summaries[project](output, read);
}

type Read = (name: string) => string;

const summaries: Record<string, (output: Read, read: Read) => ToolSummary> = {
  'rust-tariff': (output, read) => {
    const [total, missed] = numbers(output('llvm-cov'), /^TOTAL.*?%.*?% +(\d+) +(\d+)/m);
    const [survived, detected] = numbers(output('cargo-mutants'), /(\d+) missed, (\d+) caught/);
    const log = read('cargo-test.log');
    return {
      coverage: { covered: total - missed, total },
      missedLines: linesByFile(output('llvm-cov'), /^\S*\/(src\/\w+\.rs): (.*)$/gm),
      mutants: { detected, survived, uncovered: 0 },
      survivors: all(output('cargo-mutants'), /^MISSED +(\S+:\d+):\d+:/gm).sort(),
      skipped: sum(all(log, /(\d+) ignored;/g)) + all(log, /^(AG-SKIP) /gm).length,
    };
  },
  'go-stock': (output) => {
    const [detected, survived, uncovered] = numbers(
      output('gremlins'),
      /Killed: (\d+), Lived: (\d+), Not covered: (\d+)/,
    );
    return {
      coverage: { percent: all(output('go-cover'), /coverage: ([\d.]+)% of statements/g)[0] },
      mutants: { detected, survived, uncovered },
      survivors: all(output('gremlins'), /LIVED \w+ at (\S+:\d+):\d+/g).sort(),
      skipped: numbers(output('gotestsum'), /DONE \d+ tests, (\d+) skipped/)[0],
    };
  },
  // godog calls a scenario passed when its step is skipped. Each scenario here has one step that did not run.
  'go-basket': (output) => ({
    skipped: sum(numbers(output('godog'), /steps \(\d+ passed, (\d+) pending, (\d+) undefined, (\d+) skipped/)),
  }),
  'py-fines': (output) => {
    const [total, missed] = numbers(output('coverage'), /^TOTAL +(\d+) +(\d+)/m);
    const judged = (verdict: string) => all(output('mutmut'), new RegExp(`: (${verdict})$`, 'gm')).length;
    return {
      coverage: { covered: total - missed, total },
      missedLines: linesByFile(output('coverage'), /^(src\/\S+) .*% +(\d.*)$/gm),
      mutants: { detected: judged('killed|timeout'), survived: judged('survived'), uncovered: judged('no tests') },
      skipped: numbers(output('pytest'), /(\d+) skipped/)[0],
    };
  },
  'java-tolls': (output, read) => {
    const table = read('target/site/jacoco/jacoco.csv')
      .trim()
      .split('\n')
      .map((row) => row.split(','));
    const column = (name: string) => sum(table.slice(1).map((row) => row[table[0].indexOf(name)]));
    const [generated, detected] = numbers(output('pit'), /^>> Generated (\d+) mutations Killed (\d+)/m);
    const [uncovered] = numbers(output('pit'), /Mutations with no coverage (\d+)/);
    return {
      coverage: { covered: column('LINE_COVERED'), total: column('LINE_COVERED') + column('LINE_MISSED') },
      mutants: { detected, survived: generated - detected - uncovered, uncovered },
      skipped: numbers(output('surefire'), /Tests run: .* Skipped: (\d+)$/m)[0],
    };
  },
  'js-parcel': (output) => {
    const [covered, total] = numbers(output('vitest'), /^Lines.*\( (\d+)\/(\d+) \)/m);
    const [killed, timedOut, survived, uncovered] = numbers(
      output('stryker'),
      /^All files *(?:\| +[\d.]+ ){2}\| +(\d+) \| +(\d+) \| +(\d+) \| +(\d+)/m,
    );
    const tests = numbers(output('vitest'), /Tests .* (\d+) skipped \| (\d+) todo/);
    const scenarios = numbers(output('cucumber'), /scenarios \((\d+) undefined, (\d+) pending, (\d+) skipped/);
    return {
      coverage: { covered, total },
      mutants: { detected: killed + timedOut, survived, uncovered },
      survivors: all(output('stryker'), /^\[Survived\] \w+\n(\S+:\d+):\d+/gm)
        // Stryker starts a new line at the U+2028 in this file, and an editor does not.
        .map((place) => place.replace('size.js:3', 'size.js:2'))
        .sort(),
      skipped: sum([...tests, ...scenarios]) + all(output('vitest'), /^(AG-SKIP) /gm).length,
    };
  },
};

export const realProjects = Object.keys(summaries);

/** Totals in the form that the tool's summary has them. */
export function coverageAs(expected: ToolSummary['coverage'], files: { covered: number; total: number }[]) {
  const [covered, total] = [sum(files.map((file) => file.covered)), sum(files.map((file) => file.total))];
  return expected && 'percent' in expected ? { percent: ((100 * covered) / total).toFixed(1) } : { covered, total };
}

function numbers(text: string, pattern: RegExp) {
  const match = pattern.exec(text);
  if (!match) throw new Error(`The tool's output has no ${pattern}:\n${text.slice(-3000)}`);
  return match.slice(1).map(Number);
}

function all(text: string, pattern: RegExp) {
  return Array.from(text.matchAll(pattern), (match) => match[1]);
}

function sum(values: (string | number)[]) {
  return values.reduce<number>((total, value) => total + Number(value), 0);
}

/** From rows such as `src/a.py  9, 30-31`. */
function linesByFile(text: string, row: RegExp) {
  const expand = (range: string) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  };
  return Object.fromEntries(
    Array.from(text.matchAll(row), ([, file, list]) => [file, list.split(', ').flatMap(expand)]),
  );
}
