import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixtures } from '../../support/scratch';
import { nunitReport, opencoverReport, xunitReport } from './dotnet-samples';
import { projectFiles } from './reading';

export interface Sample {
  format: string;
  path: string;
  /** The report, its siblings and the sources that it describes. */
  files: Record<string, string>;
  /** What the tool itself counts. */
  summary: string;
  /** Whether a prefix is a whole report too, as far as the format can tell. By default only trailing space may go. */
  looksWhole?: (prefix: string, rest: string) => boolean;
}

const recorded = (
  format: string,
  project: string,
  path: string,
  summary: string,
  looksWhole?: Sample['looksWhole'],
) => ({
  format,
  path,
  files: projectFiles(project),
  summary,
  looksWhole,
});

const made = (format: string, path: string, text: string, summary: string) => ({
  format,
  path,
  files: { [path]: text },
  summary,
});

const afterSection = (prefix: string) => prefix.trimEnd().endsWith('end_of_record');
const afterBlock = (prefix: string) => / \d+ \d+\n?$/.test(prefix);
const afterPackage = (prefix: string) => /"Package":"[^"]*","Elapsed":[\d.]+\}\n?$/.test(prefix);
const afterResult = (prefix: string) => /test result: .* ignored.*\s*$/.test(prefix);

/** Made by hand: these two formats are written by a project's own helpers, not by a tool. */
const skipReport = `{"marker":"AG-SKIP","component":"postgres","test":"stores a row","reason":"no server","lang":"go"}
{"marker":"OUR-SKIP","component":"oci:docker","test":"store::tests::née","reason":"no daemon","lang":"rust"}
`;
const markerLog = 'starting\nAG-SKIP component=postgres test=stores a row reason=no server\ndone\n';

/** At least one for each format. */
export const samples: Sample[] = [
  recorded('lcov', 'shop', 'coverage/lcov.info', '40/47 lines', afterSection),
  recorded('lcov', 'rust-vault', 'lcov.info', '33/54 lines', afterSection),
  recorded('lcov', 'py-meter', 'coverage.lcov', '21/31 lines', afterSection),
  recorded('go-profile', 'go-queue', 'coverage.out', '17/36 statements', afterBlock),
  recorded('go-profile', 'go-queue', 'coverage-all.out', '23/36 statements', afterBlock),
  recorded('llvm-cov-json', 'rust-vault', 'coverage.json', '33/54 lines'),
  recorded('llvm-cov-json', 'rust-vault', 'reference/coverage-summary-only.json', '33/54 lines'),
  recorded('coverage-py-json', 'py-meter', 'coverage.json', '21/31 statements'),
  recorded('cobertura', 'py-meter', 'coverage.xml', '21/31 lines'),
  recorded('cobertura', 'js-router', 'coverage/cobertura-coverage.xml', '20/26 lines'),
  recorded('istanbul-json', 'js-router', 'coverage/coverage-final.json', '20/26 lines'),
  recorded('clover', 'js-router', 'coverage/clover.xml', '20/26 lines'),
  recorded('jacoco', 'java-tolls', 'target/site/jacoco/jacoco.xml', '6/9 lines'),
  recorded('jacoco', 'cpp-fare', 'jacoco.xml', '13/18 lines'),
  recorded('jacoco', 'kotlin-ferry', 'build/reports/kover/report.xml', '2/4 lines'),
  recorded('clover', 'php-till', 'clover.xml', '3/6 lines'),
  recorded('clover', 'java-lock', 'target/site/clover/clover.xml', '3/5 statements'),
  made('opencover', 'coverage.opencover.xml', opencoverReport, '2/4 statements'),

  recorded(
    'mutation-json',
    'js-parcel',
    'reports/mutation/mutation.json',
    '1 ignored, 11 killed, 8 survived, 7 uncovered',
  ),
  recorded('mutation-html', 'shop', 'reports/mutation/mutation.html', '79 killed, 30 survived, 15 uncovered'),
  recorded('cargo-mutants', 'rust-tariff', 'mutants.out/outcomes.json', '13 killed, 11 survived'),
  {
    format: 'unproven-results',
    path: 'unproven-results.json',
    files: Object.fromEntries(
      ['reference/unproven-results.json', 'fee.go'].map((file) => [
        file.replace('reference/', ''),
        readFileSync(join(fixtures, 'stored-results', file), 'utf8'),
      ]),
    ),
    summary: '1 killed, 1 survived',
  },
  recorded('ctrf', 'js-ctrf', 'ctrf/ctrf-report.json', '2 passed, 1 skipped'),
  made(
    'unproven-coverage',
    'unproven-coverage.json',
    '{"unprovenCoverage":1,"files":[{"path":"fee.go","totals":{"covered":1,"total":3,"unit":"statements"},"covered":[3],"missed":[4,5],"partial":[[3,1,2]]}]}\n',
    '1/3 statements',
  ),
  recorded('gremlins', 'go-stock', 'gremlins.json', '7 killed, 3 survived, 3 uncovered'),
  recorded('pit', 'java-tolls', 'target/pit-reports/mutations.xml', '6 killed, 3 survived, 4 uncovered'),
  recorded('mutmut', 'py-fines', 'mutants/src/fines/late.py.meta', '12 killed, 9 survived, 3 uncovered'),

  recorded('junit', 'shop', 'reports/junit.xml', '12 passed, 7 skipped'),
  recorded('junit', 'py-meter', 'junit.xml', '5 passed, 15 skipped'),
  recorded('junit', 'js-parcel', 'reports/cucumber.xml', '1 passed, 4 skipped'),
  recorded('junit', 'go-stock', 'junit.xml', '4 passed, 2 skipped'),
  recorded('trx', 'dotnet-till', 'TestResults/run.trx', '1 failed, 1 passed, 2 skipped'),
  made('nunit', 'TestResult.xml', nunitReport, '2 passed, 3 skipped'),
  made('xunit', 'TestResults.xml', xunitReport, '2 passed, 2 skipped'),
  recorded('go-test-json', 'go-queue', 'go-test.json', '4 passed, 11 skipped', afterPackage),
  recorded('cargo-test', 'rust-vault', 'cargo-test.log', '5 passed, 6 skipped', afterResult),
  recorded('cargo-test', 'rust-tariff', 'cargo-test.log', '5 passed, 4 skipped', afterResult),
  recorded('jest-json', 'js-router', 'jest-results.json', '3 passed, 9 skipped'),
  recorded('ava-tap', 'js-ava', 'ava.tap', '3 passed, 2 skipped', (prefix) => /# fail \d/.test(prefix)),
  recorded('playwright-json', 'playwright', 'results.json', '4 skipped'),
  {
    format: 'skips-jsonl',
    path: 'skips.jsonl',
    files: { 'skips.jsonl': skipReport },
    summary: '2 skipped',
    looksWhole: (prefix) => /^$|\}\n?$/.test(prefix),
  },
  {
    format: 'skip-marker-log',
    path: 'reports/e2e.log',
    files: { 'reports/e2e.log': markerLog },
    summary: '1 skipped',
    // A log has no end of its own.
    looksWhole: () => true,
  },
];
