import { join } from 'node:path';
import type { Syntax } from '../../languages/syntax';
import { createSyntax } from '../disk/grammars';
import { Cache } from '../history/cache';
import { OutlineCache } from './outline-cache';
import { WorkerPool } from './worker-pool';

/** A digest of the source and the grammars, which the build fills in. */
declare const UNPROVEN_BUILD: string | undefined;

export interface Outlines {
  readonly syntax: Syntax;
  /** Keeps what has been parsed for the next run. */
  save(): Promise<void>;
}

/** Run from source, there is no digest to seal outlines with and no program for a thread. */
export function outlinesOf(rootPath: string): Outlines {
  if (typeof UNPROVEN_BUILD !== 'string') return { syntax: createSyntax(), save: () => Promise.resolve() };
  const store = new OutlineCache(new Cache(rootPath), UNPROVEN_BUILD);
  const pool = new WorkerPool(join(__dirname, 'outline-worker.js'));
  return { syntax: createSyntax({ store, pool }), save: () => store.save() };
}
