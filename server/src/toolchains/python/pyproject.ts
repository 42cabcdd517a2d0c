import { getStaticTOMLValue } from 'toml-eslint-parser';
import { onceForEach } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { parseToml } from '../../languages/toml';
import type { Package } from '../package';

type Table = Readonly<Record<string, unknown>>;

const contentOf = onceForEach((text: SourceText): Table => {
  const parsed = parseToml('pyproject.toml', text);
  return 'problem' in parsed ? {} : (getStaticTOMLValue(parsed.program) as Table);
});

/** The table at this path in `pyproject.toml`. Null also when the file does not parse, which Python's tools will report. */
export function pyprojectTable(home: Package, ...path: string[]): Table | null {
  const text = home.text('pyproject.toml');
  let table = text === null ? {} : contentOf(text);
  for (const key of path) {
    if (typeof table[key] !== 'object') return null;
    table = table[key] as Table;
  }
  return table;
}
