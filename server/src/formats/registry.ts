import { clover } from './coverage/clover';
import { cobertura } from './coverage/cobertura';
import { coveragePy } from './coverage/coverage-py';
import { goProfile } from './coverage/go-profile';
import { istanbul } from './coverage/istanbul';
import { jacoco } from './coverage/jacoco';
import { lcov } from './coverage/lcov';
import { llvmJson } from './coverage/llvm-json';
import { opencover } from './coverage/opencover';
import { pulledCoverage } from './coverage/pulled-coverage';
import type { Format } from './format';
import { cargoMutants } from './mutation/cargo-mutants';
import { checkedResults } from './mutation/checked-results';
import { gremlins } from './mutation/gremlins';
import { mutmut } from './mutation/mutmut';
import { pit } from './mutation/pit';
import { reportHtml } from './mutation/report-html';
import { reportSchema } from './mutation/report-schema';
import { avaTap } from './tests/ava-tap';
import { cargoTest } from './tests/cargo-test';
import { ctrf } from './tests/ctrf';
import { goTest } from './tests/go-test';
import { jestJson } from './tests/jest-json';
import { junit } from './tests/junit';
import { markerLog } from './tests/marker-log';
import { nunit } from './tests/nunit';
import { playwrightJson } from './tests/playwright-json';
import { skipReport } from './tests/skip-report';
import { trx } from './tests/trx';
import { xunit } from './tests/xunit';

/** The first format that recognises a report reads it. Logs come last, since other reports can quote them. */
export const formats: readonly Format[] = [
  lcov,
  goProfile,
  clover,
  cobertura,
  jacoco,
  opencover,
  pulledCoverage,
  llvmJson,
  coveragePy,
  istanbul,
  checkedResults,
  reportSchema,
  reportHtml,
  cargoMutants,
  gremlins,
  pit,
  mutmut,
  junit,
  trx,
  nunit,
  xunit,
  jestJson,
  ctrf,
  playwrightJson,
  skipReport,
  goTest,
  avaTap,
  cargoTest,
  markerLog,
];
