import { expect, test } from 'vitest';
import { isMeasurable, isTestCode } from '../../../server/src/languages/code';

test.each([
  'src/cart.test.ts',
  'e2e/login.ts',
  'store/shelf_test.go',
  'pkg/test_late.py',
  'conftest.py',
  'crates/a/tests/api.rs',
  'app/TollTest.java',
])('%s is test code', (file) => {
  expect([isTestCode(file), isMeasurable(file)]).toEqual([true, false]);
});

test.each(['build.rs', 'setup.py', 'vite.config.ts', 'src/api.d.ts'])(
  '%s is neither test code nor measured',
  (file) => {
    expect([isTestCode(file), isMeasurable(file)]).toEqual([false, false]);
  },
);

test.each(['src/latest.ts', 'contest/main.go', 'src/Contest.java', 'src/lib.rs'])('%s is product code', (file) => {
  expect([isTestCode(file), isMeasurable(file)]).toEqual([false, true]);
});
