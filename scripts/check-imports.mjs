// Fails when data could flow the wrong way between the folders that docs/architecture.md describes, or files import each other.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './lib/dependencies.mjs';
import { importCycles, wrongImports } from './lib/import-rules.mjs';

const files = ['client/src', 'server/src'].flatMap((folder) =>
  readdirSync(join(repository, folder), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${folder}/${file.replaceAll('\\', '/')}`),
);
const texts = new Map(files.map((file) => [file, readFileSync(join(repository, file), 'utf8')]));
const wrong = [...files.flatMap((file) => wrongImports(file, texts.get(file))), ...importCycles(texts)];
console.log(wrong.length === 0 ? `The imports of ${files.length} files all go the right way.` : wrong.join('\n'));
process.exitCode = wrong.length === 0 ? 0 : 1;
