import { expect, it } from 'vitest';
import { wrongImports } from '../../scripts/lib/import-rules.mjs';

it.each([
  ['server/src/analysis/a.ts', "import { a } from '../model/b';", 0],
  ['server/src/workspace/a.ts', "import { a } from 'node:fs';", 0],
  ['client/src/a.ts', "import { a } from '../../server/src/protocol';", 0],
  ['server/src/model/a.ts', "import { a } from 'saxes';", 1],
  ['server/src/model/a.ts', "import type {\n  A,\n} from '../analysis/b';", 1],
  ['server/src/formats/coverage/a.ts', "import { a } from '../../locate/b';", 1],
  ['server/src/analysis/a.ts', "const fs = await import('node:fs');", 1],
  ['server/src/tools/a.ts', "export { spawn } from 'child_process';", 1],
  ['server/src/workspace/a.ts', "import { a } from 'vscode-languageserver';", 1],
  ['server/src/lsp/a.ts', "import * as vscode from 'vscode';", 1],
  ['client/src/a.ts', "import { a } from '../../server/src/model/b';", 1],
])('%s with %j', (file, text, wrong) => {
  expect(wrongImports(file, text)).toHaveLength(wrong);
});
