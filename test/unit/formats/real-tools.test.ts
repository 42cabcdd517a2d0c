import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixtures } from '../../support/scratch';
import { coverageAs, toolSummary } from '../../support/tool-summaries';
import { fixtureFacts, missedLines, skipsOf, tallyOf } from './reading';

const theirs = (project: string) => toolSummary(project, join(fixtures, project));

test.each([
  ['rust-tariff', 'lcov.info'],
  ['rust-tariff', 'coverage.json'],
  ['go-stock', 'coverage.out'],
  ['py-fines', 'coverage.json'],
  ['py-fines', 'coverage.lcov'],
  ['py-fines', 'coverage.xml'],
  ['java-tolls', 'target/site/jacoco/jacoco.xml'],
  ['js-parcel', 'coverage/coverage-final.json'],
  ['js-parcel', 'coverage/lcov.info'],
  ['js-parcel', 'coverage/clover.xml'],
  ['js-parcel', 'coverage/cobertura-coverage.xml'],
])('the coverage in %s/%s is what the tool printed', async (project, report) => {
  const expected = theirs(project);
  const { files } = await fixtureFacts(project, report);
  const missed = files
    .filter((file) => missedLines(file).length > 0)
    .map((file) => [file.path.replace(/^.*?src\/|^/, 'src/'), missedLines(file)]);
  expect(
    coverageAs(
      expected.coverage,
      files.map((file) => file.totals),
    ),
  ).toEqual(expected.coverage);
  expect(expected.missedLines && Object.fromEntries(missed)).toEqual(expected.missedLines);
});

test.each([
  ['rust-tariff', 'mutants.out/outcomes.json'],
  ['go-stock', 'gremlins.json'],
  ['py-fines', 'mutants/src/fines/late.py.meta'],
  ['java-tolls', 'target/pit-reports/mutations.xml'],
  ['js-parcel', 'reports/mutation/mutation.json'],
])('the mutants in %s/%s are what the tool printed', async (project, report) => {
  const facts = await fixtureFacts(project, report);
  const { killed = 0, timeout = 0, survived = 0, uncovered = 0 } = tallyOf(facts);
  expect({ detected: killed + timeout, survived, uncovered }).toEqual(theirs(project).mutants);
});

test.each([
  ['rust-tariff', ['cargo-test.log']],
  ['go-stock', ['go-test.json']],
  ['go-stock', ['junit.xml']],
  ['go-basket', ['junit.xml']],
  ['py-fines', ['junit.xml']],
  ['java-tolls', ['target/surefire-reports/TEST-com.example.tolls.TollTest.xml']],
  ['js-parcel', ['reports/junit.xml', 'reports/cucumber.xml']],
])('the skips in %s/%s are what the runner printed', async (project, reports) => {
  const all = await Promise.all(reports.map((report) => fixtureFacts(project, report)));
  expect(all.flatMap(skipsOf)).toHaveLength(theirs(project).skipped);
  expect(all.flatMap((facts) => [facts.partial ?? [], facts.failures].flat())).toEqual([]);
});
