import { excerpt } from '../../base/words';
import type { CoverageFacts } from '../../model/facts';
import type { Format } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, lineOf, objectOf, optionalLine, optionalObject, optionalString, wrongShape } from '../input/shape';
import { armKey, CoverageBuilder, coverageFacts } from './coverage-builder';

/** Istanbul's `coverage-final.json`, from jest, vitest, nyc and c8. */
export const istanbul: Format<CoverageFacts> = {
  id: 'istanbul-json',
  kind: 'coverage',
  foundAs: /^coverage.*\.json$/,
  names: /^coverage-final\.json$/,
  recognises: (head) => hasKey(head, 2, 'statementMap') || (hasKey(head, 2, 'data') && hasKey(head, 3, 'statementMap')),
  async read(source) {
    const builder = new CoverageBuilder();
    objectOf(await readJson(source, { each: { shrink: (file, key) => addFile(file, key, builder) } }), 'the report');
    return coverageFacts({ files: builder.files(), fidelity: 'native' });
  },
};

function addFile(value: unknown, key: string, builder: CoverageBuilder): null {
  const of = `of ${excerpt(key, 200)}`;
  const entry = objectOf(value, `the entry ${of}`);
  // A map that was saved without being converted wraps each file in `data`.
  const file = objectOf(entry.data ?? entry, `the entry ${of}`);

  // As in Istanbul's own tables, a line's count is the highest among the statements that start on it.
  const hitsByLine = new Map<number, number>();
  const statements = objectOf(file.statementMap, `\`statementMap\` ${of}`);
  const statementHits = objectOf(file.s, `\`s\` ${of}`);
  const [where, howOften] = [`the place of a statement ${of}`, `a count ${of}`];
  for (const id in statements) {
    const line = lineOf(startLine(statements[id]), where);
    hitsByLine.set(line, Math.max(hitsByLine.get(line) ?? 0, hitsOf(statementHits[id], howOften)));
  }
  for (const id in statementHits) objectOf(statements[id], where);
  for (const [line, hits] of hitsByLine) builder.addLine(line, hits);

  const armHits = optionalObject(file.b);
  for (const [id, branch] of Object.entries(optionalObject(file.branchMap))) {
    const { loc, line: given } = optionalObject(branch);
    const line = optionalLine(startLine(loc) ?? given) ?? 0;
    const { column } = optionalObject(optionalObject(loc).start);
    arrayOf(armHits[id], `the counts of a branch ${of}`).forEach((hits, arm) => {
      const key = armKey(Number(id), typeof column === 'number' ? column : 0, arm);
      builder.addBranches(line, key, Math.sign(hitsOf(hits, howOften)), 1);
    });
  }

  const calls = optionalObject(file.f);
  for (const [id, entry] of Object.entries(optionalObject(file.fnMap))) {
    const { name, decl } = optionalObject(entry);
    const line = optionalLine(startLine(decl)) ?? 0;
    builder.addFunction(optionalString(name) ?? '', line);
    if (typeof calls[id] === 'number') builder.addCalls(line, calls[id]);
  }
  builder.endFile(optionalString(file.path) ?? key);
  return null;
}

function startLine(location: unknown): unknown {
  return optionalObject(optionalObject(location).start).line;
}

/** Counts derived from V8's ranges can be negative or, once merged, null. Neither proves that the code ran. */
function hitsOf(value: unknown, what: string): number {
  if (value === null) return 0;
  if (typeof value !== 'number') throw wrongShape(value, what, 'a number');
  return Math.max(Math.ceil(value), 0);
}
