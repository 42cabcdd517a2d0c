import { expect, test } from 'vitest';
import { NotRun } from '../../../server/src/model/run';
import {
  asNoVerdict,
  hangsAnyway,
  howItEnded,
  NoVerdict,
  onlyStatusKnown,
  seconds,
  withoutVerdict,
} from '../../../server/src/runs/trials/no-verdict';
import { numbered } from '../outcomes/support';

test('a time is given to a tenth of a second', () => {
  expect([1000, 1260, 15_000].map(seconds)).toEqual(['1 second', '1.3 seconds', '15 seconds']);
});

test('a hang names the limit and the flag that raises it', () => {
  expect(hangsAnyway(2000)).toMatch(/limit of 2 seconds\..*--timeout/);
});

test('the note for a command without a report says what is known', () => {
  expect(onlyStatusKnown).toContain('exit status');
});

test.each([
  [['The build failed', 'Later'], 1, 'The build failed.'],
  [[], 2, 'The command ended with status 2.'],
  [[], null, 'A signal ended the command.'],
])('a run with the failures %j and the status %s ended so: %s', (failures, exitStatus, words) => {
  expect(howItEnded({ failures, exitStatus })).toBe(words);
});

test.each([
  [new NoVerdict('Our own words.'), 'Our own words.'],
  [new NotRun('Install Go.'), 'Install Go.'],
  [new Error('Disk full'), 'The tests could not be run in a copy: Disk full.'],
])('%s is an answer without a verdict', (error, message) => {
  expect(asNoVerdict(error)).toBeInstanceOf(NoVerdict);
  expect(withoutVerdict(error, new AbortController().signal)).toEqual({
    verdict: 'no-verdict',
    message,
    notes: [],
    output: [],
  });
});

test('the answer has the last fifteen lines of the run, and says when it was cancelled', () => {
  const error = new NoVerdict('Failed.', { lines: numbered('line ', 1, 20) });
  expect(withoutVerdict(error, AbortSignal.abort())).toMatchObject({
    message: 'The trial was cancelled.',
    output: numbered('line ', 6, 20),
  });
});
