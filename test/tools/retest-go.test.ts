import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../support/scratch';
import { cli, projectFor, run } from './suppress-support';

const more = `
// Label has a mutant in a declaration.
func Label(held int) (count int) {
	double := held * 2
	return double
}
`;

test("Go's mutants get the verdicts that Gremlins gives them", (context) => {
  const folder = projectFor(context, 'gremlins', 'go-stock');
  const [source, testFile] = ['shelf/shelf.go', 'shelf/shelf_test.go'];
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const tests = `${read(testFile)}\nfunc TestLabel(t *testing.T) {\n\tif Label(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n`;
  write(folder, { [source]: read(source) + more, [testFile]: tests });
  run(folder, 'gremlins', ['unleash', '--output=gremlins.json', '--timeout-coefficient=100', '--workers=1']);
  const report = read('gremlins.json');
  const undetected = (): string[] =>
    JSON.parse(run(folder, process.execPath, [cli, 'check', '--format', 'json']).stdout)
      .findings.filter(({ mutant }) => mutant)
      .map(({ kind, id }) => `${kind} ${id}`);
  const expected = undetected();

  write(folder, { 'gremlins.json': report.replaceAll(/KILLED|NOT COVERED|TIMED OUT/g, 'LIVED') });
  expect(undetected().length).toBeGreaterThan(expected.length + 3);
  const { status, stderr } = run(folder, process.execPath, [cli, 'retest', '--verbose']);
  expect([status, undetected()], stderr).toEqual([1, expected]);
});
