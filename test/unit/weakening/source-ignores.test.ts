import { describe } from 'vitest';
import { checkEach, fail, fileNamed } from './source-change';

const [a, b] = [fileNamed('a.js'), fileNamed('b.js')];
const why = 'needs a real terminal';
const [next, start, stop, branch] = ['c8 ignore next', 'c8 ignore start', 'c8 ignore stop', 'istanbul ignore else'].map(
  (directive) => `/* ${directive} */`,
);
const because = (comment: string, reason = why) => comment.replace(' */', ` -- ${reason} */`);
const wholeFile = '/* v8 ignore file */';

describe('the message about an ignore comment', () => {
  checkEach('messages', [
    [
      'asks a new one for a reason',
      a('pay();'),
      a(next, 'pay();'),
      'This change adds an ignore comment: `c8 ignore next` hides a line from coverage. Test the code, or give a reason of 15 characters or more after the directive.',
    ],
    [
      'asks a wider one for a new reason',
      a(start, 'pay();', stop, 'log();'),
      a(start, 'pay();', 'log();', stop),
      'This change ignores code that was measured before: `c8 ignore start` hides 4 lines from coverage. Test the code, or give a new reason of 15 characters or more after the directive.',
    ],
    [
      'asks nothing of one with a reason',
      a('pay();'),
      a(because(next), 'pay();'),
      'This change adds an ignore comment: `c8 ignore next` hides a line from coverage.',
    ],
  ]);
});

describe('which of several ignore comments is new', () => {
  checkEach('found', [
    [
      'the one on a copy in an earlier file',
      { ...a('one();'), ...b(next, 'pay();') },
      { ...a('one();', next, 'pay();'), ...b(next, 'pay();', 'two();') },
      'a.js:2 fails',
    ],
    [
      'the one on code that takes the place of what has moved',
      { ...a('one();', next, 'pay();'), ...b('two();') },
      { ...a('one();', next, 'refund();'), ...b('two();', next, 'pay();') },
      'a.js:2 fails',
    ],
    [
      'one on new code above what is no longer ignored',
      a('one();', 'two();', next, 'pay();'),
      a(next, 'let refund = 1', 'one();', 'two();', 'pay();'),
      'a.js:1 fails',
    ],
    [
      'one on new code below what is no longer ignored',
      a(next, 'pay();', 'one();', 'two();'),
      a('pay();', 'one();', 'two();', next, 'let refund = 1'),
      'a.js:4 fails',
    ],
    [
      'one that hides lines where it hid branches, even of edited code',
      a(branch, 'if (due) pay();'),
      a(next, 'if (late) pay();'),
      'a.js:1 fails',
    ],
    [
      'one that moves to other code in another file',
      { ...a('one();', next, 'pay();'), ...b('two();') },
      { ...a('one();'), ...b('two();', next, 'refund();') },
      'b.js:2 fails',
    ],
    [
      'none when it is moved and reformatted',
      { ...a('one();', next, "pay('é', 1)"), ...b('two();') },
      { ...a('one();'), ...b('two();', next, 'pay(', '  "é", // the currency', '  1,', ');') },
    ],
    [
      'none when it moves to a new file',
      a('one();', 'two();', 'end();', next, 'pay();'),
      { ...a('one();', 'two();', 'end();'), ...b(next, 'pay();') },
    ],
    [
      'none when its script becomes a component',
      a(next, 'pay();'),
      { 'a.js': null, 'a.vue': `<script>\n${next}\npay();\n</script>\n` },
    ],
    ['none when it hides only branches now', a(next, 'if (due) pay();'), a(branch, 'if (due) pay();')],
    ['none when its branches are edited', a(branch, 'if (due) pay();'), a(branch, 'if (late) pay();')],
    ['none when a statement is put in front of its own', a(next, 'pay();'), a(next, 'let due = 1', 'pay();')],
    ['none when an ignored file gets its first code', a(wholeFile), a(wholeFile, 'pay();')],
  ]);
});

describe('an old ignore comment that grows', () => {
  const note = ['/*', ' Refunds come later.', '*/'];
  checkEach('found', [
    ['upwards', a('log();', start, 'pay();', stop), a(start, 'log();', 'pay();', stop), 'a.js:1 fails'],
    [
      'over a line of which only branches were hidden',
      a(start, 'pay();', stop, branch, 'if (due) log();'),
      a(start, 'pay();', branch, 'if (due) log();', stop),
      'a.js:1 fails',
    ],
    [
      'is excused by a new reason',
      a(start, 'pay();', stop, 'log();'),
      a(because(start), 'pay();', 'log();'),
      'a.js:1 excused',
    ],
    ['over what another one hid', a(start, 'pay();', stop, next, 'log();'), a(start, 'pay();', 'log();', stop)],
    ['over a closing bracket', a('{', start, 'pay();', stop, '}'), a('{', start, 'pay();', '}', stop)],
    ['over a comment of several lines', a(start, 'pay();', stop, ...note), a(start, 'pay();', ...note, stop)],
    ['over a piece of a line that is gone', a(start, 'pay();', stop, 'x = log();'), a(start, 'pay();', 'log();', stop)],
  ]);
});

describe('the reason for a new ignore comment', () => {
  checkEach('found', [
    ['must be long enough', a('pay();'), a(because(next, 'too hard'), 'pay();'), 'a.js:1 fails'],
    ['may stand in a new file', {}, b(because(next), 'pay();'), 'b.js:1 excused'],
    ['may run over two lines', a('pay();'), a(because(next, 'needs a real\n terminal'), 'pay();'), 'a.js:1 excused'],
    [
      'may repeat the words of a comment that stays',
      a(`// ${why}`, 'pay();'),
      a(`// ${why}`, because(next), 'pay();'),
      'a.js:2 excused',
    ],
    [
      'may come along from an ignore comment that goes',
      a(because(next), 'pay();', 'log();', next, 'end();'),
      a('pay();', because(next), 'log();', next, 'end();'),
      'a.js:2 excused',
    ],
    [
      'may not be an old comment on the code',
      a(`// ${why}`, 'pay();', next, 'end();'),
      a(because(next), 'pay();', next, 'end();'),
      'a.js:1 fails',
    ],
  ]);
});

describe('the summary counts removed ignore comments', () => {
  const one = 'removes 1 coverage-ignore comment';
  checkEach('better', [
    [
      'in several files',
      { ...a(next, 'pay();'), ...b(next, 'log();') },
      { ...a('pay();'), ...b('log();') },
      'removes 2 coverage-ignore comments',
    ],
    ['one of two alike', a(next, 'pay();', next, 'pay();'), a(next, 'pay();', 'pay();'), one],
    ['not one that stays', a(next, 'pay();'), a(next, 'pay();', 'log();')],
    ['not one that goes with its file', a(next, 'pay();'), { 'a.js': null }],
    [
      'not one in code that is not scored',
      { ...a(next, 'pay();'), 'unproven.toml': `exclude = ["a.js"]\n${fail}` },
      a(next, 'pay();', 'log();'),
    ],
  ]);
});

describe('the summary counts lines added under an older comment', () => {
  const hides = (lines: string) => `adds ${lines} to code that an older comment hides from coverage`;
  checkEach('worse', [
    ['in a region', a('one();', start, 'pay();', stop), a(start, 'pay();', 'log();', 'end();', stop), hides('2 lines')],
    [
      'whatever another one loses',
      { ...a(wholeFile, 'pay();'), ...b(wholeFile, 'one();', 'two();') },
      { ...a(wholeFile, 'pay();', 'log();'), ...b(wholeFile, 'one();') },
      hides('1 line'),
    ],
    ['not when it comes to hide only branches', a(next, 'if (due) pay();'), a(branch, 'if (due) pay();')],
    ['not those of a formatter', a(next, 'pay(1);'), a(next, 'pay(', '  1,', ');')],
    [
      'not where it hides only branches',
      a(branch, 'if (due) pay();'),
      a(branch, 'if (due) {', 'pay();', 'log();', '}'),
    ],
  ]);
});
