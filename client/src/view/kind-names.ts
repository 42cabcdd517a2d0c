import type { Kind } from '../../../server/src/protocol';

/** What each kind of finding is called on screen, in the order of the view's filter. */
export const kindNames: Readonly<Record<Kind, string>> = {
  survivor: 'Survivors',
  'uncovered-mutant': 'Unreached mutants',
  uncovered: 'Uncovered lines',
  'partial-branch': 'Partial branches',
  skip: 'Skips',
  floor: 'Floors',
  run: 'Failed runs',
  review: 'Faulty reviews',
};
