import { expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { SourceText } from '../../../server/src/base/source-text';
import { buildMark } from '../../../server/src/languages/probes';
import { syntax } from '../reviews/project';

test.for([
  ['fn f() { a(); let b = 7; }', 'fn f() { a(); compile_error!("m"); let b = 7; }'],
  ['fn f() -> bool { x > 7 }', 'fn f() -> bool { compile_error!("m") + x > 7 }'],
  ['const A: u32 = 7;', 'const A: u32 = 7;\ncompile_error!("m");'],
])('a mutant in `%s` gets a mark that shows whether it is compiled', async ([code, marked]) => {
  const root = await syntax.plainTree('a.rs', new SourceText(code));
  const start = code.indexOf('7');
  expect(applyEdits(code, [buildMark(root, { start, end: start + 1 }, 'm')])).toBe(marked);
});
