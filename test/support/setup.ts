import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: Number(process.env.UNPROVEN_SEED ?? 20_261_225) });

// Tests never read or fill the developer's own snapshot cache.
const cache = mkdtempSync(join(tmpdir(), 'unproven-cache-'));
process.env.UNPROVEN_CACHE_DIR = cache;
afterAll(() => rmSync(cache, { recursive: true, force: true, maxRetries: 3 }));
