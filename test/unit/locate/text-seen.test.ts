import { describe, expect, it } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { corroborated, sameLines, textSeen } from '../../../server/src/locate/text-seen';

// Each text is one word. Times are milliseconds after the report was written.
const writtenAt = 1_000_000;
const minute = 60_000;

const source = (text: string) => new SourceText(text);
const edited = (text: string, after: number) => ({ text: source(text), modifiedAt: writtenAt + after, arrived: false });
/** Laid down with the whole tree, as by a clone. */
const cloned = (text: string, after: number) => ({ ...edited(text, after), arrived: true });
const held = (text: string, after: number) => ({ text: source(text), writtenAt: writtenAt + after });

/** Git, with the file's text at the report's time. Null is a commit that lacked the file. */
const gitHad = (text: string | null) => ({
  holdsReport: false,
  changes: { texts: new Map([['a.ts', text === null ? null : source(text)]]), deleted: [], added: [] },
});
const noDifference = { holdsReport: false, changes: { texts: new Map(), deleted: [], added: [] } };
const shallow = { holdsReport: false, changes: null };
const withReport = (revision) => ({ ...revision, holdsReport: true });

/** The text, marked when it is only a guess. */
function seen(clues) {
  const known = { reportedAs: 'a.ts', writtenAt, snapshot: null, onDisk: null, embedded: [], revision: null };
  const found = textSeen({ ...known, ...clues });
  return found && `${found.text.text}${found.certain ? '' : '?'}${found.committed ? ' from git' : ''}`;
}

describe('a file', () => {
  it.each([
    ['older than the report was seen', edited('disk', -minute), 'disk'],
    ['of the same instant was seen', edited('disk', 0), 'disk'],
    ['that is any newer is a guess', edited('disk', 1), 'disk?'],
    ['that cannot be read gives no text', null, null],
  ])('%s', (_, onDisk, expected) => {
    expect(seen({ onDisk })).toBe(expected);
  });

  it.each([
    ['a snapshot from before the edit', edited('kept', -minute), edited('disk', minute), 'kept'],
    ['a snapshot, though it cannot be read now', edited('kept', -minute), null, 'kept'],
    ['a snapshot, though an older file was put in its place', edited('kept', -1), edited('disk', -minute), 'kept'],
    ['no snapshot that is newer than the report', edited('kept', 1), edited('disk', minute), 'disk?'],
  ])('yields to %s', (_, snapshot, onDisk, expected) => {
    expect(seen({ snapshot, onDisk })).toBe(expected);
  });

  it.each([
    ['an earlier report holds its text', [held('other', -minute), held('disk', -2 * minute)], 'disk'],
    ['a report of the same moment does', [held('disk', 2000)], 'disk'],
    ['only a later report does', [held('disk', 2001)], 'disk?'],
  ])('that was touched after the report, when %s', (_, embedded, expected) => {
    expect(seen({ onDisk: edited('disk', 1000), embedded })).toBe(expected);
  });
});

describe('the source in another report', () => {
  it.each([
    [-2001, 'disk'],
    [-2000, 'held'],
    [2000, 'held'],
    [2001, 'disk'],
  ])('outranks the file only within two seconds: %i ms', (after, expected) => {
    expect(seen({ onDisk: edited('disk', -minute), embedded: [held('held', after)] })).toBe(expected);
  });

  it.each([
    [1000, 0, 'held'],
    [1000, 1, 'held?'],
    [1000, 1000, 'held?'],
    [1000, 1001, 'held'],
    [-1000, -1000, 'held'],
    [-1000, -999, 'disk'],
    [-1000, 0, 'disk'],
    [-1000, 1, 'held'],
  ])('counts unless the file was saved between the two: written at %i, saved at %i', (written, saved, expected) => {
    expect(seen({ onDisk: edited('disk', saved), embedded: [held('held', written)] })).toBe(expected);
  });

  it('does not count when a snapshot shows a save between the two', () => {
    const clues = { snapshot: edited('kept', -500), onDisk: edited('disk', minute), embedded: [held('held', -1000)] };
    expect(seen(clues)).toBe('kept');
  });
});

describe('the guess for a file that was edited since', () => {
  const reports = [held('newest', 2 * minute), held('older', -minute)];

  it.each([
    ['is the newest source that a report holds', { embedded: reports }, 'newest?'],
    ["prefers that to git's", { embedded: reports, revision: gitHad('old') }, 'newest?'],
    ['says when git agrees with it', { embedded: reports, revision: gitHad('newest') }, 'newest? from git'],
    ["is otherwise git's version of that time", { revision: gitHad('old') }, 'old? from git'],
    ['stays a guess when git shows no difference', { revision: noDifference }, 'disk? from git'],
    ['is the file itself when the commit lacked it', { revision: gitHad(null) }, 'disk?'],
    ['is the file itself when git lacks the commit', { revision: shallow }, 'disk?'],
  ])('%s', (_, clues, expected) => {
    expect(seen({ onDisk: edited('disk', minute), ...clues })).toBe(expected);
  });
});

describe('a tree that arrived after the report', () => {
  it.each([
    ['is current where git shows no difference', { revision: noDifference }, 'disk'],
    ['is current where it equals the commit', { revision: gitHad('disk') }, 'disk'],
    ['is outdated where it differs from the commit', { revision: gitHad('old') }, 'old? from git'],
    ['is outdated where the commit lacks the file', { revision: gitHad(null) }, 'disk?'],
    ['is outdated in a shallow clone', { revision: shallow }, 'disk?'],
    ['is current without git', {}, 'disk'],
    ['is current without git when the reports agree', { embedded: [held('disk', minute)] }, 'disk'],
    ['is outdated when one disagrees', { embedded: [held('disk', minute), held('other', -minute)] }, 'disk?'],
  ])('%s', (_, clues, expected) => {
    expect(seen({ onDisk: cloned('disk', minute), ...clues })).toBe(expected);
  });

  it('does not vouch for the snapshot of a file that cannot be read now', () => {
    expect(seen({ snapshot: cloned('kept', minute), revision: noDifference })).toBeNull();
  });

  it('is current when the report came last after all', () => {
    expect(seen({ onDisk: cloned('disk', -1000), revision: gitHad('old') })).toBe('disk');
  });
});

describe('a committed report', () => {
  it.each([
    ['saw the file of its commit, whatever its time', edited('old', minute), 'old'],
    ['did not see a later version that was checked out with it', cloned('disk', -2000), 'old? from git'],
    ['saw a file that is plainly older', cloned('disk', -2001), 'disk'],
    ['saw a file that was edited just before it', edited('disk', -1000), 'disk'],
  ])('%s', (_, onDisk, expected) => {
    expect(seen({ onDisk, revision: withReport(gitHad('old')) })).toBe(expected);
  });
});

describe('a stamp', () => {
  const stampOf = (wanted: string) => ({ saw: (file, { text }) => (file === 'a.ts' ? text === wanted : null) });
  const known = { snapshot: edited('kept', minute), revision: gitHad('old'), embedded: [held('held', minute)] };

  it.each(['disk', 'kept', 'old', 'held'])(
    'picks its text among all that are known, whatever the times: %s',
    (text) => {
      expect(seen({ ...known, onDisk: edited('disk', minute), stamp: stampOf(text) })).toBe(text);
    },
  );

  it('outdates a file that differs from its digest, however old', () => {
    expect(seen({ onDisk: edited('disk', -minute), stamp: stampOf('lost') })).toBe('disk?');
  });

  it('leaves a file that it does not record to the times', () => {
    expect(seen({ reportedAs: 'made.ts', onDisk: edited('disk', -minute), stamp: stampOf('lost') })).toBe('disk');
  });

  it('gives no text for a file that cannot be read', () => {
    expect(seen({ stamp: stampOf('disk') })).toBeNull();
  });
});

describe('a guess', () => {
  const guess = { text: source('old'), certain: false };
  const fromGit = { ...guess, committed: true } as const;
  const witness = { text: source('old'), certain: true };

  it('from git becomes certain when another report saw that text', () => {
    expect(corroborated(fromGit, [null, guess, { text: source('other'), certain: true }, witness])).toBe(witness);
  });

  it('stays one without such a report, or when it is not from git', () => {
    expect(corroborated(fromGit, [guess])).toBe(fromGit);
    expect(corroborated(guess, [witness])).toBe(guess);
  });
});

it.each([
  ['a\nb\n', 'a\nb\n', true],
  ['a\r\nb\r\n', 'a\nb\n', true],
  ['a\r\nb\n', 'a\nb\r\n', true],
  ['a\nb\n', 'a\nc\n', false],
  ['a\nb\n', 'a\nb', false],
  ['a\r\nb', 'ab\r\n', false],
])('%j and %j have the same lines: %s', (one, other, expected) => {
  expect(sameLines(source(one), source(other))).toBe(expected);
});
