import { describe, expect, test } from 'vitest';
import { changesIn, factsOf, fixtureFacts, projectFiles, summaryOf, verdictOf } from './reading';

describe('Gremlins', () => {
  const source = projectFiles('go-stock')['shelf/shelf.go'];
  const report = (mutations: object[], more = {}) =>
    JSON.stringify({ go_module: 'm', files: [{ file_name: 'a.go', mutations }], ...more });
  const mutant = (more = {}) => ({ type: 'INVERT_LOGICAL', status: 'LIVED', line: 1, column: 3, ...more });

  test('columns count bytes, and the token gives the change', async () => {
    const [file] = (await fixtureFacts('go-stock', 'gremlins.json')).files;
    expect(changesIn(file, source)).toEqual(
      expect.arrayContaining(['6: >= → >', '14: < → <=', '20: ++ → --', '28: - → +']),
    );
    expect(changesIn(file, source.replace('held >= minimum', 'held == minimum'))[0]).toBeNull();
  });

  test.each([
    ['INVERT_LOGICAL', 'a && b', '1: && → ||'],
    ['INVERT_BITWISE', 'a &^ b', '1: &^ → &'],
    ['INVERT_BWASSIGN', 'a <<= b', '1: <<= → >>='],
    ['REMOVE_SELF_ASSIGNMENTS', 'a &^= b', '1: &^= → ='],
    ['INVERT_LOOPCTRL', '\t\tbreak', '1: break → continue'],
    ['CONDITIONALS_BOUNDARY', 'a <- b', null],
    ['A_LATER_MUTATOR', '  f()', '1: f() → null'],
  ])('%s on %j', async (type, code, expected) => {
    expect(changesIn((await factsOf('gremlins.json', report([mutant({ type })]))).files[0], code)).toEqual([expected]);
  });

  test('mutants that --diff left out make it a subset', async () => {
    const facts = await factsOf('gremlins.json', report([mutant(), mutant({ status: 'SKIPPED' })]));
    expect([summaryOf(facts), facts.subset]).toEqual(['1 survived', true]);
  });

  test('a dry run and lost survivors do not pass', async () => {
    expect(await verdictOf('gremlins.json', report([mutant({ status: 'RUNNABLE' })]))).toContain(
      'partial: 0 of 1 mutant tested',
    );
    expect(await verdictOf('gremlins.json', report([], { mutants_lived: 2 }))).toContain(
      'partial: `mutants_lived` counts 2',
    );
  });
});

describe('PIT', () => {
  const path = 'target/pit-reports/mutations.xml';
  const project = projectFiles('java-tolls');
  const source = project['src/main/java/com/example/tolls/Toll.java'];

  test('a mutant is a line and a description, and twins differ in name', async () => {
    const facts = await fixtureFacts('java-tolls', path);
    const [file] = facts.files;
    expect([facts.pathStyle, facts.files.length, file.path]).toEqual(['package', 1, 'com/example/tolls/Toll.java']);
    expect(file.mutants[0]).toMatchObject({
      mutator: 'ConditionalsBoundaryMutator',
      description: 'changed conditional boundary',
    });
    expect(changesIn(file, source)[0]).toBe('5: if (axles > 2 && tonnes > 7) { → null');
    expect(new Set(file.mutants.map(({ name }) => name)).size).toBe(13);
  });

  test('a run that is still writing shows what it has', async () => {
    const text = project[path].split('\n').slice(0, 4).join('\n');
    expect(summaryOf(await factsOf(path, text))).toBe('2 survived');
    expect(await verdictOf(path, text)).toMatch(/^partial: line 4: .*still going or was interrupted/);
  });
});
