// Fails when data could flow the wrong way between the folders that docs/architecture.md describes.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './lib/dependencies.mjs';
import { wrongImports } from './lib/import-rules.mjs';

const files = ['client/src', 'server/src'].flatMap((folder) =>
  readdirSync(join(repository, folder), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${folder}/${file.replaceAll('\\', '/')}`),
);
const wrong = files.flatMap((file) => wrongImports(file, readFileSync(join(repository, file), 'utf8')));
console.log(wrong.length === 0 ? `The imports of ${files.length} files all go the right way.` : wrong.join('\n'));
process.exitCode = wrong.length === 0 ? 0 : 1;
