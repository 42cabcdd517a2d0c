import { existsSync } from 'node:fs';
import type { Machine } from '../../toolchains/package';
import { type Root, slashed } from '../disk/root';
import { readText } from '../disk/text-files';
import { findProgram } from './processes';

export function machineOf(root: Root): Machine {
  return {
    root: slashed(root.path),
    exists: existsSync,
    readText: (path) => readText(path)?.text ?? null,
    findProgram: (name, folders) => findProgram(name, folders) ?? findBatchFile(name),
    variable: (name) => process.env[name],
  };
}

/** On Windows, Maven, Gradle and the package managers are batch files, which only a shell can start. */
export function findBatchFile(name: string): string | null {
  if (process.platform !== 'win32') return null;
  const starts = /[/\\]/.test(name)
    ? [name]
    : (process.env.PATH ?? '').split(';').map((folder) => `${folder}\\${name}`);
  return starts.flatMap((start) => [`${start}.cmd`, `${start}.bat`]).find((path) => existsSync(path)) ?? null;
}
