import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './dependencies.mjs';

/** The grammars are compiled into @vscode/tree-sitter-wasm, which carries only its own licence file. */
const grammarNotice = `The files in grammars/ are built from tree-sitter and its C#, Go, Java, JavaScript, Python, Rust and TypeScript
grammars (https://github.com/tree-sitter). They are under the MIT licence, whose terms are given above.

tree-sitter: Copyright (c) 2018 Max Brunsfeld
C#: Copyright (c) 2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.
Go: Copyright (c) 2014 Max Brunsfeld
Java: Copyright (c) 2017 Ayman Nadeem
JavaScript: Copyright (c) 2014 Max Brunsfeld
Python: Copyright (c) 2016 Max Brunsfeld
Rust: Copyright (c) 2017 Maxim Sokolov
TypeScript: Copyright (c) 2017 Max Brunsfeld`;

/** Writes the licence of every package that esbuild's metafiles show to be in the bundles. */
export function writeNotices(metafiles) {
  const folders = new Set(['node_modules/@vscode/tree-sitter-wasm']);
  for (const input of metafiles.flatMap(({ inputs }) => Object.keys(inputs))) {
    const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) folders.add(folder);
  }
  const notices = [...new Set([...folders].map((folder) => noticeOf(join(repository, folder))))];
  const sections = ['Unproven includes the following software.', ...notices.sort(), grammarNotice];
  writeFileSync(join(repository, 'dist', 'THIRD-PARTY-NOTICES.txt'), `${sections.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const withoutFile = `By ${author?.name ?? author ?? 'its authors'}. The terms are at https://spdx.org/licenses/${license}.`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [withoutFile])].join('\n\n');
}
