import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { after, allowList, constructIn, ledger, listsIn, markerOf, mutantIn, skipOf } from './project';

// A failure here means that lists which users have committed would stop working. That includes a change to how a
// language names its functions or finds its comments.
const frozen = (name) => readFileSync(join(import.meta.dirname, 'frozen', name), 'utf8').replaceAll('\r\n', '\n');

test('the first allow-list format keeps its meaning', () => {
  const lists = listsIn({ [allowList]: frozen(allowList) }, { job: 'ci/unit-go' });
  const skips = [
    markerOf('redis:7', 'TestCache/evicts'),
    skipOf('test/fee.test.ts::fee > costs [1]?'),
    skipOf('timing', { constructs: [constructIn('crates/store/tests/timing.rs', 'ignore')] }),
    skipOf('test/fee.test.ts::fee > costs [1]!'),
  ];
  expect(skips.map((skip) => lists.judgeSkip(skip)?.owner)).toEqual(['platform', 'billing', 'core', undefined]);
});

test('the first ledger format keeps its meaning, and is what is written today', async () => {
  const sources = {
    'src/cart.ts': 'class Cart {\n  add() {\n    log("a  b", /* c */ true, true);\n  }\n}\nconst max = (a + 1) * 1;\n',
    'src/lib.rs': 'impl Vault {\n    fn larger(a: u8, b: u8) -> u8 { if a > b { a } else { b } } // max\n}\n',
    'queue/size.go':
      'package queue\n\nfunc (q *Queue) Size() int {\n\tif q.n < 0 { // none\n\t\treturn 0\n\t}\n\treturn q.n\n}\n',
    'meter/cost.py': 'class Meter:\n    def cost(self, n):\n        return max(n, 0)  # never negative\n',
    'src/Fee.java': 'class Fee {\n  boolean due(int a, int b) {\n    return a > 0 && b > 0; // both\n  }\n}\n',
  };
  const pit = (name) =>
    mutantIn(sources, 'src/Fee.java', 'return', null, {
      tool: 'pit',
      mutator: 'ConditionalsBoundaryMutator',
      description: 'changed conditional boundary',
      name,
    });
  const marked = [
    mutantIn(sources, 'src/cart.ts', 'true', 'false', { mutator: 'BooleanLiteral', nth: 1 }),
    mutantIn(sources, 'src/cart.ts', '(a + 1) * 1', '(a + 1) / 1', { mutator: 'ArithmeticOperator' }),
    mutantIn(sources, 'src/lib.rs', '>', '>=', { tool: 'cargo-mutants', mutator: 'BinaryOperator', nth: 1 }),
    mutantIn(sources, 'queue/size.go', '<', '<=', { tool: 'gremlins', mutator: 'CONDITIONALS_BOUNDARY' }),
    mutantIn(sources, 'meter/cost.py', 'max(n, 0)', 'max(0, n)', { tool: 'mutmut', mutator: 'argument' }),
    pit('Fee.due:8'),
  ];
  const all = [
    ...marked,
    pit('Fee.due:4'),
    mutantIn(sources, 'src/cart.ts', 'true', 'false', { mutator: 'BooleanLiteral' }),
  ];
  const mutantsOf = async (file) => all.filter((mutant) => mutant.file === file);
  const lists = listsIn({ ...sources, [ledger]: frozen(ledger) });

  let rewritten = { ...sources, [ledger]: frozen(ledger).split('\n[[')[0]! };
  const excused = [];
  for (const file of lists.ledgerSources) {
    const { reviews, problems } = await lists.judgeMutants(file, await mutantsOf(file));
    expect(problems).toEqual([]);
    for (const [mutant, { reason }] of reviews) {
      excused.push(mutant);
      rewritten = after(rewritten, await listsIn(rewritten).planLedger([mutant], mutantsOf, reason));
    }
  }
  expect(excused).toEqual(marked);
  expect(rewritten[ledger]).toBe(frozen(ledger));
});
