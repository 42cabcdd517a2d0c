import { junit, lcov, stryker } from '../../support/made-reports';

export const source = 'const low = a > 1;\nnever(b > 2);\nfine();\n';
/** One finding of most kinds. */
export const small = {
  'package.json': '{}',
  'unproven.toml': '[floors]\n"." = 90\n',
  'a.ts': source,
  'a.test.ts': "it('one', () => {});\nit.skip('two', () => {});\nit.skip('three', () => {});\n",
  'lcov.info': lcov({ 'a.ts': [1, 0, 3, 'BRDA:1,0,0,1', 'BRDA:1,0,1,0'] }),
  'junit.xml': junit('a.test.ts', { one: 'failed', two: 'skipped', three: 'skipped' }),
  'reports/m.json': stryker({ 'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ['b > 2', 'b >= 2', 'NoCoverage']] }),
  'skip-allowlist.toml':
    '[[skip]]\ncomponent = "n/a"\ntest = "a.test.ts::three"\nreason = "Needs a *real* [device](x)."\nowner = "core"\nruns_for_real = "nightly"\n',
};
