import { expect, it, vi } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { codeOf } from '../../../server/src/languages/tokens';
import { Anchors } from '../../../server/src/locate/anchors';
import { unproven } from '../../support/cli';
import { lcov } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

vi.mock('../../../server/src/languages/registry', async (original) => {
  const registry = await original<typeof import('../../../server/src/languages/registry')>();
  return { ...registry, languageOf: (file: string) => registry.languageOf(file.replace(/\.cs$/, '.java')) };
});

const anchor = (file: string, line: string) => new Anchors(file, new SourceText(line)).line(1);

it('keeps the comments of a newly added language in what ids are made of', () => {
  expect(codeOf('a.cs', 'go(); // why')).not.toContain('why');
  expect(anchor('a.cs', 'go(); // why')).toBe('\n0\ngo();//why');
});

it.each(['go', 'java', 'js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'rs'])('strips // in .%s', (end) => {
  expect(anchor(`a.${end}`, 'go(); // why')).toBe('\n0\ngo();');
});

it.each(['py', 'sh', 'bash', 'zsh', 'feature'])('strips # in .%s', (end) => {
  expect(anchor(`a.${end}`, '# why')).toBe('\n0\n');
});

it('gives the ids that the released command gave', async () => {
  const files = { 'a.cs': 'go(); // why\n', 'a.ts': 'go(); // why\n', 'lcov.info': lcov({ 'a.cs': [0], 'a.ts': [0] }) };
  const output = JSON.stringify(await unproven(scratch(files), 'check', '--format', 'json'));
  expect(output).toContain('7f079a0c985d0851');
  expect(output).toContain('a2b06b15cae54382');
});
