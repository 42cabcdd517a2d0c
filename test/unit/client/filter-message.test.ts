import { expect, it } from 'vitest';
import { filterMessage } from '../../../client/src/view/filter-message';

it.each([
  [undefined, null, ''],
  ['skips', null, 'Only skips.'],
  [undefined, { changedSince: 'main', whyUnfiltered: null }, 'Only findings on changed lines.'],
  ['skips', { changedSince: null, whyUnfiltered: 'No ref.' }, 'Only skips. All lines show. No ref.'],
  [
    undefined,
    { changedSince: 'main', whyUnfiltered: 'api: No ref.' },
    'Only findings on changed lines. Some folders show all lines. api: No ref.',
  ],
])('the view with kinds %s and %j', (kinds, status, message) => {
  expect(filterMessage(kinds, status)).toBe(message);
});
