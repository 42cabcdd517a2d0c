import { getStaticTOMLValue } from 'toml-eslint-parser';
import { SourceText } from '../../base/source-text';
import { parseToml } from '../../languages/toml';
import type { Package } from '../package';

/** The table at this path in `pyproject.toml`. Null also when the file does not parse, which Python's tools will report. */
export function pyprojectTable(home: Package, ...path: string[]): Record<string, unknown> | null {
  const parsed = parseToml('pyproject.toml', new SourceText(home.read('pyproject.toml')));
  if ('problem' in parsed) return null;
  let table = getStaticTOMLValue(parsed.program) as Record<string, unknown>;
  for (const key of path) {
    if (typeof table[key] !== 'object') return null;
    table = table[key] as Record<string, unknown>;
  }
  return table;
}
