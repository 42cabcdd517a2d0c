// Puts what is known of the checked-out commit into a git remote.
import { setTimeout as wait } from 'node:timers/promises';
import { sum } from '../../base/collections';
import { count, messageOf, someOf } from '../../base/words';
import { refusal, type Refusal } from '../../model/plan';
import { resultsRef, type Shared } from '../../model/shared';
import { writeShared } from '../../results/shared-form';
import { mergeShared } from '../../results/shared-merge';
import type { CheckedFolder } from '../checked-folder';
import { type Remote, remoteOf, sharedIn } from './remote';
import { whatToShare } from './to-share';

const mostAttempts = 12;

export async function push(
  folder: CheckedFolder,
  remoteName?: string,
): Promise<{ readonly summary: string; readonly details: string[] } | Refusal> {
  const remote = await remoteOf(folder.project, remoteName);
  if ('refused' in remote) return remote;
  const commit = await remote.git.commitOf('HEAD');
  if (commit === null) return refusal('Results belong to a commit, and this checkout has none.', 'cannot-judge');
  folder.project.configure({ withoutPulled: true, oneJob: true });
  const judged = await folder.judge();
  const { blockers, failing } = judged.verdict;
  const [fault] = [...blockers, ...failing.filter(({ kind }) => kind === 'run').map(({ message }) => message)];
  if (fault !== undefined) return refusal(`Nothing was pushed. ${fault}`, 'cannot-judge');
  const { shared, uncommitted } = await whatToShare(judged, remote.git, commit);
  const leftOut =
    uncommitted.length === 0 ? [] : [`Left out, since they differ from the commit: ${someOf(uncommitted)}.`];
  if (shared.files.length === 0)
    return refusal(
      ['There is no coverage or mutation result of this commit to push.', ...leftOut].join(' '),
      'cannot-judge',
    );
  const trouble = await addTo(remote, shared, commit, (file) => judged.files.has(file)).catch(messageOf);
  if (trouble !== null) return refusal(trouble, 'cannot-judge');
  return {
    summary: `Pushed ${contentsOf(shared)}, at ${commit.slice(0, 7)}, to ${resultsRef} of ${remote.name}.`,
    details: leftOut,
  };
}

export function contentsOf({ files }: Pick<Shared, 'files'>): string {
  const results = sum(files, ({ mutants }) => sum(mutants, (one) => one.results.length));
  const measured = new Set(files.flatMap(({ file, coverage }) => (coverage === null ? [] : file)));
  return `${count(results, 'mutation result')} and the coverage of ${count(measured.size, 'file')}`;
}

/** Null on success, or else an error message. If another push gets in first, it merges with that one and retries. */
async function addTo(
  remote: Remote,
  added: Shared,
  commit: string,
  exists: (file: string) => boolean,
): Promise<string | null> {
  for (let attempt = 0; attempt < mostAttempts; attempt++) {
    const state = await remote.ref.fetch();
    const known = state.blob === null ? { files: [], figures: [] } : await sharedIn(remote, state.blob);
    if (typeof known === 'string') return `${known} To start afresh: git push ${remote.name} :${resultsRef}`;
    // An old job that is run again must not replace the results of a later commit.
    const newest = known.files.toSorted((a, b) => b.at - a.at)[0];
    const isBehind =
      newest && newest.commit !== commit && (await remote.git.line('merge-base', commit, newest.commit)) === commit;
    const backdated = isBehind && { ...added, files: added.files.map((one) => ({ ...one, at: newest.at - 1 })) };
    const [older, newer] = backdated ? [backdated, known] : [known, added];
    const merged = mergeShared(older, newer, exists, Date.now());
    if (await remote.ref.replace(state, writeShared(merged))) return null;
    await wait(Math.random() * 200 * (attempt + 1));
  }
  return `Other pushes to ${resultsRef} came first ${mostAttempts} times. Push again.`;
}
