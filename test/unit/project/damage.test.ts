import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commitAll, judged, read, unproven } from '../../support/cli';
import { damaged, edit } from '../../support/damage';
import { scratchFixture, write } from '../../support/scratch';
import { plain, skippingTests } from '../reviews/skipping-tests';

const seconds = Number(process.env.UNPROVEN_FUZZ_SECONDS ?? 0);
const effort =
  seconds > 0 ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: seconds * 1000 } : { numRuns: 25 };
const reason = ['--reason', 'Reviewed and found harmless.'];
const sources = {
  ...Object.fromEntries(Object.entries(skippingTests).map(([file, source]) => [file, source(plain)])),
  'src/hidden.ts':
    '/* c8 ignore start -- only on Windows */\nfail();\n/* c8 ignore stop */\n// istanbul ignore next\nexit();\n',
  'src/hidden.py': 'if windows:  # pragma: no cover\n    fail()\n',
  'test/FeeTests.cs': 'using Xunit;\npublic class FeeTests {\n  [Fact(Skip = "later")] public void Pays() {}\n}\n',
};
const stored = [
  'unproven.toml',
  'unproven-baseline.toml',
  'test/faults.toml',
  'tests/skip-allowlist.toml',
  'tests/equivalent-mutants.toml',
  'out/unproven-stamp.json',
];

/** A project with one of each file that we store, as our own commands write them. */
async function project() {
  const folder = scratchFixture('shop', {
    ...sources,
    'test/faults.toml':
      'version = 1\n\n[[fault]]\nfile = "src/cart.ts"\nreplace = "item.quantity <= 0"\nwith = "false"\nreason = "An empty line would be sold."\n',
  });
  const { of } = await judged(folder);
  await unproven(folder, 'mark', of('survivor')[0].id, '--in', 'ledger', ...reason);
  await unproven(folder, 'allow', of('skip')[0].id, ...reason, '--owner', 'a', '--runs-for-real', 'b');
  await unproven(folder, 'init');
  await unproven(
    folder,
    'run',
    '--out',
    'out',
    '--',
    'node',
    '-e',
    "for (const f of ['coverage/lcov.info', 'reports/junit.xml', 'reports/mutation/mutation.json']) fs.writeFileSync(f, fs.readFileSync(f))",
  );
  expect(readdirSync(join(folder, 'out'))).toContain('unproven-stamp.json');
  commitAll(folder);
  return folder;
}

test('a damaged file of ours, or damaged source, gives a verdict or an error that names a file', {
  timeout: 60_000 + seconds * 2000,
}, async () => {
  const folder = await project();
  const property = fc.asyncProperty(
    fc.constantFrom(...stored, ...Object.keys(sources)),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    async (file, edits) => {
      const whole = read(folder, file);
      write(folder, { [file]: damaged(whole, edits) });
      try {
        const { outcome, errors } = await judged(folder, '--artifact', 'out', '--changed', 'HEAD');
        expect(errors.length > 0).toBe(outcome === 'cannot-judge');
        for (const error of errors) expect(error).toMatch(/\.(?:toml|json|info|xml)\b/);
      } finally {
        write(folder, { [file]: whole });
      }
    },
  );
  await fc.assert(property, effort);
});

test('each file of ours means the same with CRLF, a byte order mark, or as UTF-16', async () => {
  const folder = await project();
  const result = async () => {
    const { outcome, errors, findings } = await judged(folder, '--artifact', 'out', '--changed', 'HEAD');
    return { outcome, errors, findings };
  };
  const clean = await result();
  expect(clean.outcome).toBe('holds');
  const texts = stored.map((file) => [file, `\ufeff${read(folder, file).replaceAll('\n', '\r\n')}`]);
  for (const encoding of ['utf8', 'utf16le'] as const) {
    write(folder, Object.fromEntries(texts.map(([file, text]) => [file, Buffer.from(text, encoding)])));
    expect(await result(), encoding).toEqual(clean);
  }
});
