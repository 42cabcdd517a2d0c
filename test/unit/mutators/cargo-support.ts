import type { Mutant } from '../../../server/src/model/finding';
import { SourceText } from '../../../server/src/base/source-text';
import { mutant, shown, suppressions } from './support';

export const [file, config] = ['src/a.rs', '.cargo/mutants.toml'];
export const source =
  'fn fee(total: u32) -> bool {\n    if total > 50 {\n        return true;\n    }\n    if total > 90 {\n    }\n}\n';
export const change = 'replace > with >= in fee';
const pattern = `^src/a\\.rs:2:14: ${change}$`;
export const entry = `'${pattern}'`;
export const code = '# code: if total > 50 {';

/** The mutant that starts at `at`, as a report that was made of this very text would name it. */
export function found(text: string, at: string, fields: Partial<Mutant> = {}) {
  const start = text.indexOf(at);
  const { line, column } = new SourceText(text).positionAt(start);
  const description = fields.description ?? change;
  const name = `${file}:${line}:${column}: ${description}`;
  return mutant({
    id: name,
    tool: 'cargo-mutants',
    mutator: 'BinaryOperator',
    file,
    range: { start, end: start + 1 },
    description,
    name,
    ...fields,
  });
}

export const first = found(source, '> 50');
export const second = found(source, '> 90');

export async function audit(toml: string, text = source, mutants: Mutant[] = []) {
  const files = { [file]: text, [config]: toml };
  const { problems, exceptions } = await suppressions(files).judgeConfig(config, async () => mutants);
  return { problems: shown(files, problems), exceptions };
}

export const list = (...lines: string[]) => `exclude_re = [\n${lines.map((line) => `    ${line}\n`).join('')}]\n`;
