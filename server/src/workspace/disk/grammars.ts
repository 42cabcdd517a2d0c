import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Shortcuts, Syntax } from '../../languages/syntax';

/** The build puts the grammars beside the bundle. Run from source, they are still in their package. */
export function createSyntax(shortcuts?: Shortcuts): Syntax {
  return new Syntax((fileName) => {
    const inPackage = join(__dirname, '../../../../node_modules/@vscode/tree-sitter-wasm/wasm', fileName);
    const runsFromSource = existsSync(join(__dirname, 'grammars.ts'));
    return readFile(runsFromSource ? inPackage : join(__dirname, 'grammars', fileName));
  }, shortcuts);
}
