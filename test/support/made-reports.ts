// Small reports made by hand, for cases that the recorded fixtures do not hold.

/** A source file of `count` different statements. */
export function lines(count: number) {
  return Array.from({ length: count }, (_, index) => `step${index + 1}();\n`).join('');
}

/** LCOV from each path's hits, the first being line 1's. A string is a raw record. */
export function lcov(files: Record<string, (number | string)[]>) {
  const record = (hits: number | string, index: number) =>
    typeof hits === 'string' ? hits : `DA:${index + 1},${hits}`;
  return Object.entries(files)
    .map(([path, hits]) => `SF:${path}\n${hits.map(record).join('\n')}\nend_of_record\n`)
    .join('');
}

export function cobertura(files: Record<string, number[]>, sources: string[] = []) {
  const classes = Object.entries(files).map(
    ([path, hits]) =>
      `<class name="c" filename="${path}"><lines>${hits.map((count, index) => `<line number="${index + 1}" hits="${count}"/>`).join('')}</lines></class>`,
  );
  const roots = sources.map((source) => `<source>${source}</source>`).join('');
  return `<coverage line-rate="0"><sources>${roots}</sources><packages><package name="p"><classes>${classes.join('')}</classes></package></packages></coverage>`;
}

type MadeMutant = [original: string, replacement: string, status: string, occurrence?: number];

/** A StrykerJS report. Each mutant is found in the source by its original text. */
export function stryker(files: Record<string, [source: string, ...mutants: MadeMutant[]]>, extra = {}) {
  let id = 0;
  const position = (source: string, offset: number) => {
    const before = source.slice(0, offset).split('\n');
    return { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
  };
  const entries = Object.entries(files).map(([path, [source, ...mutants]]) => [
    path,
    {
      language: 'typescript',
      source,
      mutants: mutants.map(([original, replacement, status, occurrence = 0]) => {
        const start = source
          .split(original)
          .slice(0, occurrence + 1)
          .join(original).length;
        const location = { start: position(source, start), end: position(source, start + original.length) };
        const mutatorName = /^(true|false)$/.test(original) ? 'BooleanLiteral' : 'EqualityOperator';
        return { id: String(id++), mutatorName, replacement, status, location, coveredBy: ['0'] };
      }),
    },
  ]);
  const report = { schemaVersion: '1.0', thresholds: { high: 80, low: 60 }, framework: { name: 'StrykerJS' } };
  return JSON.stringify({ files: Object.fromEntries(entries), ...report, ...extra });
}

/** vitest's JUnit for one test file, from each test's outcome. */
export function junit(file: string, tests: Record<string, 'passed' | 'skipped' | 'failed'>) {
  const escaped = (text: string) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const bodies = { passed: '', skipped: '<skipped/>', failed: '<failure message="no"/>' };
  const cases = Object.entries(tests).map(
    ([name, outcome]) => `<testcase classname="${file}" name="${escaped(name)}">${bodies[outcome]}</testcase>`,
  );
  return `<testsuites><testsuite name="${file}">${cases.join('')}</testsuite></testsuites>\n`;
}

export function marker(component: string, test: string, lang = 'typescript') {
  return `${JSON.stringify({ marker: 'AG-SKIP', component, test, reason: 'no server configured', lang })}\n`;
}

/** Gremlins' boundary mutants of a file whose lines from the second on are `func F(a, b int) bool { return a > b }`. */
export function gremlins(file: string, statuses: string[]) {
  const mutations = statuses.map((status, at) => ({ type: 'CONDITIONALS_BOUNDARY', status, line: at + 2, column: 34 }));
  return JSON.stringify({ go_module: 'example.test/shop', files: [{ file_name: file, mutations }] });
}
