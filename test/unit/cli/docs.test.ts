import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { extensionPage } from '../../../scripts/lib/vsix.mjs';
import { readConfig } from '../../../server/src/config/config';
import { commands } from '../../../server/src/cli/dispatch';
import { usageLine } from '../../../server/src/cli/parse';
import { findingKinds } from '../../../server/src/model/kinds';
import { SourceText } from '../../../server/src/base/source-text';
import { configKeys } from '../../../server/src/config/keys';
import { judged } from '../../support/cli';
import { scratchFixture } from '../../support/scratch';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(page, 'utf8');
const blockOf = (page: string, language: string) =>
  new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'm').exec(textOf(page))[1];

it('the documented usage is that of the commands', () => {
  expect(blockOf('docs/cli.md', '').trim().split('\n')).toEqual(commands.map(usageLine));
});

it.each(pages)('%s names only commands, flags and scripts that exist', (page) => {
  const text = textOf(page);
  const unknown = [...text.matchAll(/(?:^|`|npx --no )unproven ([a-z]+)([^`\n#]*)/gm)].flatMap(([, name, rest]) => {
    const flags = commands.find((command) => command.name === name)?.flags;
    return flags === undefined
      ? [name]
      : [...rest.matchAll(/--([\w-]+)/g)].map(([, flag]) => flag).filter((flag) => !(flag in flags) && flag !== 'help');
  });
  const { scripts } = JSON.parse(textOf('package.json'));
  expect([
    ...unknown,
    ...[...text.matchAll(/npm run ([\w:]+)/g)].map(([, name]) => name).filter((name) => !(name in scripts)),
  ]).toEqual([]);
});

it.each(pages)('%s links only to what exists', (page) => {
  const prose = textOf(page).replace(/```[^]*?```|`[^`\n]*`/g, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path === '' ? page : join(dirname(page), path);
    const anchors = () =>
      [...textOf(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    return !existsSync(target) || (anchor !== undefined && !anchors().includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it('the README lists every page', () => {
  expect(pages.slice(3).filter((page) => !textOf('README.md').includes(`| [${page.slice(5)}](${page})`))).toEqual([]);
});

it('the documented configuration is valid, and has every key', () => {
  const example = blockOf('docs/configuration.md', 'toml');
  expect(readConfig(new SourceText(example)).problems).toEqual([]);
  const keys = [
    ...Object.keys(configKeys.keys).map((key) => `${key} =`),
    ...Object.keys(configKeys.tables).map((table) => `[${table}]`),
  ];
  expect(keys.filter((key) => !example.includes(key))).toEqual([]);
});

it('the documented JSON has the fields of the real one, and every kind is explained', async () => {
  const documented = JSON.parse(blockOf('docs/cli.md', 'jsonc').replace(/(?:^|\s)\/\/ .*/g, ''));
  const {
    status: _status,
    of: _of,
    places: _places,
    statuses: _statuses,
    ...real
  } = await judged(scratchFixture('shop', { 'unproven.toml': '[floors]\nsrc = 80' }));
  expect(Object.keys(documented)).toEqual(Object.keys(real));
  const { skip: _skip, review: _review, ...survivor } = documented.findings[0];
  expect(real.findings).toContainEqual(survivor);
  expect([real.coverage[0], real.mutation, real.artifacts[0], real.tests, real.floors]).toEqual([
    documented.coverage[0],
    documented.mutation,
    documented.artifacts[0],
    documented.tests,
    documented.floors,
  ]);
  expect(findingKinds.filter((kind) => !textOf('docs/ci.md').includes(`| \`${kind}\` |`))).toEqual([]);
});

it("the extension's page links to the git host, and has no link without one", () => {
  const linksOf = (source) => [...extensionPage(source).matchAll(/\]\(([^)]+)\)/g)].map(([, link]) => link);
  const hosted = linksOf('git+https://example.com/team/unproven.git#abc123');
  expect(hosted).toContain('https://example.com/team/unproven/raw/abc123/docs/images/prove.png');
  expect(hosted).toContain('https://example.com/team/unproven/blob/abc123/docs/guide.md');
  expect([hosted.filter((link) => !link.startsWith('https://')), linksOf(null)]).toEqual([[], []]);
});
