import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recipesFor } from '../../../server/src/toolchains/recipes';
import { formats } from '../../../server/src/formats/registry';
import { memoryFiles } from '../../support/memory-files';

const mixed = {
  'Cargo.toml': '[workspace]',
  'crates/a/Cargo.toml': '',
  'svc/go.mod': '',
  'svc/tools/go.mod': '',
  'ml/pyproject.toml': '',
  'ml/setup.cfg': '',
  'package.json': '{"workspaces": ["web", "api"]}',
  'web/package.json': '{"devDependencies": {"vitest": "4"}}',
  'web/playwright.config.ts': '',
  'api/package.json': '{"devDependencies": {"jest": "30"}}',
  'old/package.json': '{"devDependencies": {"mocha": "12"}}',
  'cli/package.json': '{"scripts": {"test": "node --test"}}',
  'jvm/pom.xml': '',
  'jvm/core/pom.xml': '',
  'android/settings.gradle.kts': '',
  'android/gradlew': '#!/bin/sh',
};

test('each toolchain is run where one run takes in its packages', () => {
  const places = recipesFor(memoryFiles(mixed)).filter(({ kind }) => kind === 'tests');
  expect(places.map(({ folder, command }) => `${folder}: ${command.split(' ', 2).join(' ')}`)).toEqual([
    ': cargo test',
    'svc: go test',
    'svc/tools: go test',
    'ml: pytest --junitxml=junit.xml',
    'api: npx jest',
    'cli: node --test',
    'old: npx mocha',
    'web: npx vitest',
    'web: npx playwright',
    'jvm: mvn test',
    'android: ./gradlew test',
  ]);
});

test('a project gets a command for each kind of report, and one without a manifest none', () => {
  expect(recipesFor(memoryFiles({ 'package.json': '{}' })).map(({ kind }) => kind)).toEqual([
    'coverage',
    'mutation',
    'tests',
  ]);
  expect(recipesFor(memoryFiles({ 'README.md': '' }))).toEqual([]);
});

test('the manual has every command and every format', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/formats.md'), 'utf8');
  const promised = [...recipesFor(memoryFiles(mixed)).map(({ command }) => command), ...formats.map(({ id }) => id)];
  expect(promised.filter((text) => !manual.includes(`\`${text}\``))).toEqual([]);
});
