import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './dependencies.mjs';

/** Differs between any two builds that could read a file's syntax differently, whatever their version numbers. */
export function buildDigest(grammarFiles) {
  const sources = readdirSync(join(repository, 'server/src'), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `server/src/${file.replaceAll('\\', '/')}`);
  const parser = ['tree-sitter.js', ...grammarFiles].map(
    (name) => `node_modules/@vscode/tree-sitter-wasm/wasm/${name}`,
  );
  const hash = createHash('sha256');
  for (const file of [...sources.sort(), ...parser])
    hash.update(`\0${file}\0`).update(readFileSync(join(repository, file)));
  return hash.digest('hex');
}
