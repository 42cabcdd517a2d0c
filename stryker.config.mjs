// Each part of server/src is judged by its own quick tests in test/unit, since a survivor runs every test that reaches it.
const part = (code, tests) => ({
  code: code.map((files) => `server/src/${files}.ts`),
  tests: tests.map((files) => `test/unit/${files}.test.ts`),
});
/** A part for each of these modules, with the test files that are named after it. */
const each = (folder, testFolder, names) =>
  names.map((name) => part([`${folder}/${name}`], [`${testFolder}/${name}*`]));

// These decide the verdict. Every mutant is killed, or excused in the ledger.
const verdict = [
  part(
    ['analysis/gate/{verdict,floors,figures,mutation-reach,product-figures,manifest}'],
    ['gate/{verdict,figures,floor-results,report-threshold,manifest}'],
  ),
  part(['analysis/gate/{changed-lines,run-findings,required-jobs}'], ['gate/{changed,changed-!(git),runs*,jobs}']),
  part(['analysis/gate/merge-base', 'analysis/runs/*'], ['gate/{merge-base,recorded-runs}']),
  part(['results/!(shared-*|stored-form)', 'languages/code-words'], ['results/*', 'prove/same-mutant']),
  part(
    ['analysis/account', 'analysis/placement/{gone,placed-report,report-status,run-order,scope,unplaced}'],
    ['accounting/!(with-git)', 'project/{paths,runs,odd-records}'],
  ),
  part(['locate/text-seen'], ['locate/text-seen']),
  part(['reviews/baseline/*', 'analysis/baseline-marks'], ['baseline/{editing,keys,marks,matching,reading,shapes}']),
  part(
    ['analysis/weakening/{floors,settings,edited-settings,tool-thresholds,baseline,moves}'],
    ['weakening/settings*'],
  ),
  part(['analysis/weakening/{ignores,reviews,skips,test-pairs,tests}'], ['weakening/source*']),
  part(['analysis/weakening/{change,weakenings}'], ['weakening/!(showing)']),
  part(['analysis/weakening/new-root'], ['weakening/new-root']),
  part(['analysis/weakening/{faults,narrowed-tools,tool-scopes,untested-guards}'], ['weakening/narrowing*']),
  part(
    ['runs/step-outcome', 'runs/trials/test-order', 'analysis/trials/run-outcome', 'analysis/gate/failed-tests'],
    ['outcomes/*'],
  ),
  ...each('results', 'results', ['stored-form', 'shared-form', 'shared-merge']),
  ...each('runs/trials', 'rounds', ['whole-round', 'quick-round', 'test-mutants', 'mutant-trials', 'probing']),
  ...each('runs/trials', 'rounds', ['worker', 'recorder', 'place-test', 'no-verdict']),
  ...each('runs/mutation', 'settling', ['conclusion', 'settle', 'old-or-new', 'switched-off', 'base-change']),
  ...each('runs/mutation', 'settling', ['listings', 'blunted-reach']),
  ...each('runs', 'steps', ['execute', 'run-step']),
  ...each('runs/mutation', 'steps', ['mutation-step', 'start-tool']),
  ...each('runs/trials', 'steps', ['test-commands']),
  ...each('analysis/placement', 'locate', ['report-index']),
];

// A mistake in these would excuse the wrong finding, damage a file or move a mark. Their survivors are in the baseline.
const rest = [
  part(['base/wildcard'], ['model/wildcard', 'reviews/allow-match']),
  part(['reviews/{allow-list,allow-plan,ledger-match,ledger-places,ledger-plan,list-edits}'], ['reviews/*']),
  part(
    ['mutators/stryker/{directives,placement,removal,comment-syntax}'],
    ['mutators/stryker-{comments,audit,syntax}'],
  ),
  part(['mutators/cargo-mutants/{pattern,config-edits}', 'config/text-edits'], ['mutators/cargo-*']),
  part(['mutators/mutmut/pragma'], ['mutators/mutmut-pragmas']),
  part(['locate/text-map', 'locate/text-diff/*'], ['locate/text-map*']),
];
const parts = [...verdict, ...rest];

export default {
  mutate: parts.flatMap(({ code }) => code),
  testFiles: parts.flatMap(({ tests }) => tests),
  testRunner: 'warm',
  plugins: ['./scripts/lib/warm-runner.mjs'],
  warm: parts,
  reporters: ['json', 'progress-append-only'],
  incremental: true,
  concurrency: 2,
  // A busy machine must not turn a survivor into a timeout. Stryker's limit on hits ends most endless loops sooner.
  timeoutMS: 10_000,
  ignorePatterns: ['/dist', '/demo', '/docs', '/coverage', '/reports'],
  disableTypeChecks: false,
  // Stryker would rewrite tsconfig.json through a compiler API that TypeScript 7 does not have.
  tsconfigFile: 'none',
};
