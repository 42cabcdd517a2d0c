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
    findProgram,
    variable: (name) => process.env[name],
  };
}
