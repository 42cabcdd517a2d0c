import { messageOf, someOf } from '../../base/words';
import { refusal, type Refusal } from '../../model/plan';
import { resultsRef, type Shared } from '../../model/shared';
import { readShared } from '../../results/shared-form';
import type { Git } from '../../workspace/history/git';
import { ResultsRef } from '../../workspace/history/results-ref';
import type { Project } from '../../workspace/project';

export interface Remote {
  readonly name: string;
  readonly git: Git;
  readonly ref: ResultsRef;
}

/** The one that is named, or else `origin`, or else the only one. */
export async function remoteOf({ git, root }: Project, wanted: string | undefined): Promise<Remote | Refusal> {
  if (git === null) return refusal('This runs git, which Restricted Mode forbids. Trust this workspace first.');
  const names = (await git.line('remote'))?.split('\n') ?? [];
  const name = wanted ?? (names.length === 1 ? names[0] : 'origin') ?? '';
  if (names.includes(name)) return { name, git, ref: new ResultsRef(git, name, root.repositoryPrefix) };
  const others = names.length === 0 ? '' : ` It has ${someOf(names)}: name one with --remote.`;
  return refusal((await git.refusal()) ?? `This checkout has no git remote named ${name}.${others}`, 'cannot-judge');
}

/** What the remote holds, or a sentence on why that cannot be used. */
export async function sharedIn({ ref, name }: Remote, blob: string): Promise<Shared | string> {
  const shared = await ref.read(blob).then(readShared).catch(messageOf);
  return typeof shared === 'string' ? `${resultsRef} of ${name} cannot be read: ${shared}.` : shared;
}
