import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: Number(process.env.UNPROVEN_SEED ?? 20_261_225) });

// The projects that tests make have no base in the CI service that runs these tests.
for (const name of Object.keys(process.env))
  if (/^(?:GITHUB_(?:BASE_REF|EVENT_PATH)$|CI_)/.test(name)) delete process.env[name];

// Tests never read or fill the developer's own snapshot cache.
const cache = mkdtempSync(join(tmpdir(), 'unproven-cache-'));
process.env.UNPROVEN_CACHE_DIR = cache;
afterAll(() => rmSync(cache, { recursive: true, force: true, maxRetries: 3 }));
