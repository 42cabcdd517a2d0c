import { expect, it } from 'vitest';
import { importCycles, wrongImports } from '../../scripts/lib/import-rules.mjs';

it.each([
  ['server/src/analysis/a.ts', "import { a } from '../model/b';", 0],
  ['server/src/workspace/a.ts', "import { a } from 'node:fs';", 0],
  ['client/src/a.ts', "import { a } from '../../server/src/protocol';", 0],
  ['server/src/model/a.ts', "import { a } from 'saxes';", 1],
  ['server/src/model/a.ts', "import type {\n  A,\n} from '../analysis/b';", 1],
  ['server/src/formats/coverage/a.ts', "import { a } from '../../locate/b';", 1],
  ['server/src/analysis/a.ts', "const fs = await import('node:fs');", 1],
  ['server/src/mutators/a.ts', "export { spawn } from 'child_process';", 1],
  ['server/src/workspace/a.ts', "import { a } from 'vscode-languageserver';", 1],
  ['server/src/lsp/a.ts', "import * as vscode from 'vscode';", 1],
  ['client/src/a.ts', "import { a } from '../../server/src/model/b';", 1],
  ['server/src/cli/a.ts', "import { a } from '../service/b';\nimport { c } from '../present/d';", 0],
  ['server/src/cli/a.ts', "import { a } from '../workspace/b';", 1],
  ['server/src/lsp/a.ts', "import type { A } from '../analysis/b';", 1],
  ['server/src/lsp/a.ts', "import { a } from '../cli/b';", 1],
  ['server/src/lsp/a.ts', 'const git = live.project.git;', 1],
  ['server/src/cli/a.ts', "import { a } from 'node:fs/promises';", 1],
  ['server/src/service/a.ts', "import { a } from 'node:fs';", 1],
  ['server/src/present/a.ts', "import { a } from '../workspace/b';", 1],
  ['server/src/present/a.ts', "import { a } from '../protocol';", 1],
  ['server/src/base/a.ts', "import { a } from '../model/b';", 1],
  ['server/src/workspace/a.ts', "import { execFile } from 'node:child_process';", 0],
  ['server/src/workspace/a.ts', "import { spawnSync } from 'node:child_process';", 1],
])('%s with %j', (file, text, wrong) => {
  expect(wrongImports(file, text)).toHaveLength(wrong);
});

it('names the files of a cycle, also one of types, and allows two ways to one file', () => {
  const files = {
    'x/a.ts': "import { b } from './b';\nimport { c } from '../y/c';",
    'x/b.ts': "import { c } from '../y/c';",
    'y/c.ts': "import { a } from 'a';",
  };
  expect(importCycles(new Map(Object.entries(files)))).toEqual([]);
  expect(importCycles(new Map(Object.entries({ ...files, 'y/c.ts': "import type { B } from '../x/b';" })))).toEqual([
    'These files import each other: x/b.ts → y/c.ts → x/b.ts.',
  ]);
});
