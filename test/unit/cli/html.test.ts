import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { commitAll, judged, unproven } from '../../support/cli';
import { scratchFixture } from '../../support/scratch';

test('the page holds every finding, each in its file and in the lists', async () => {
  const folder = scratchFixture('shop');
  commitAll(folder, 60);
  const { stdout } = await unproven(folder, 'check', '--format', 'html');
  const [lists, ...parts] = [...stdout.matchAll(/type="text\/plain" id="[\w-]+">(.*?)</g)].map(([, packed]) =>
    JSON.parse(String(gunzipSync(Buffer.from(packed, 'base64')))),
  );
  const idsOf = (findings) => findings.map(({ id }) => id).sort();
  const { findings } = await judged(folder);
  expect(idsOf(lists.findings)).toEqual(idsOf(findings));
  expect(idsOf(parts.flatMap((part) => Object.values(part).flatMap((file) => file.findings)))).toEqual(
    idsOf(findings.filter(({ file }) => file)),
  );
  expect((await unproven(folder, 'check', '--format', 'html', '--changed', 'main')).stdout).toContain(
    '"change":{"better":[]',
  );
});
