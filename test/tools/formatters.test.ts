import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { read } from '../support/cli';
import { useRealTools } from '../support/real-tools';
import { scratch } from '../support/scratch';
import { carried, plainStyle, written } from '../support/shapes';

test.for([
  ['fee.js', 'prettier', '--write', '--print-width=30', '--no-semi', '--single-quote'],
  ['fee.py', 'ruff', 'format', '--line-length=24'],
  ['fee.go', 'gofmt', '-w'],
  ['fee.rs', 'rustfmt', '--config=max_width=30'],
])('%s keeps its entries through the real %s', async ([file, program, ...args], context) => {
  useRealTools(context, program);
  const before = written(file, { ...plainStyle, breaks: [false, true, false] });
  const folder = scratch({ [file]: before });
  execFileSync(program, [...args, file], { cwd: folder });
  expect(read(folder, file)).not.toBe(before);
  const { recorded, tolerated } = await carried([file, before], [file, read(folder, file)], () => true);
  expect([recorded.length > 5, tolerated]).toEqual([true, recorded]);
});
