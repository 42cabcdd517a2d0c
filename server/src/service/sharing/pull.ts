// Fetches the results that were pushed to a git remote. They are displayed, but never used to judge a change.
import { groupBy } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { age, count, messageOf } from '../../base/words';
import { refusal, type Refusal } from '../../model/plan';
import { type Result, type ResultBatch, resultsFolder } from '../../model/results';
import { resultsRef, type Shared, type SharedFile } from '../../model/shared';
import { recordsFolder } from '../../model/stamp';
import { isPlainChange } from '../../results/plain-change';
import { writePulled } from '../../workspace/results/pulled';
import type { Analysed } from '../judged';
import { contentsOf } from './push';
import { type Remote, remoteOf, sharedIn } from './remote';

type WithText = SharedFile & { readonly text: SourceText };

export async function pull(
  { project }: Pick<Analysed, 'project'>,
  remoteName?: string,
): Promise<{ readonly summary: string; readonly details: string[] } | Refusal> {
  const remote = await remoteOf(project, remoteName);
  if ('refused' in remote) return remote;
  if ((await remote.git.list(['ls-files', '-z']))?.some((file) => isWithin(recordsFolder, file)))
    return refusal(`git tracks files in ${recordsFolder}, so nothing in it would be believed.`, 'cannot-judge');
  const state = await remote.ref.fetch().catch(messageOf);
  if (typeof state === 'string') return refusal(state, 'cannot-judge');
  if (state.blob === null)
    return refusal(
      `${remote.name} has no results of this project in ${resultsRef}. \`unproven push\` puts them there, and \`unproven init --ci\` writes a weekly job that does.`,
    );
  const shared = await sharedIn(remote, state.blob);
  if (typeof shared === 'string') return refusal(shared, 'cannot-judge');

  const files = await withTexts(remote, shared);
  const [newest] = files;
  const lacking = new Set(shared.files.map(({ file }) => file)).size - new Set(files.map(({ file }) => file)).size;
  const toFetch = `${count(lacking, 'file was', 'files were')} tested in commits that this clone lacks. Run \`git fetch\`, and pull again.`;
  if (newest === undefined) return refusal(lacking > 0 ? toFetch : `${resultsRef} of ${remote.name} is empty.`);
  // A file's version that is checked out comes first, since the newest may be another branch's.
  const isCheckedOut = ({ file, text }: WithText): boolean => project.files.saved(file)?.text.text === text.text;
  const chosen = (some: readonly WithText[]): WithText[] =>
    [...groupBy(some, ({ file }) => file).values()].flatMap(
      (versions) => versions.find(isCheckedOut) ?? versions.slice(0, 1),
    );
  const withCoverage = files.filter(({ coverage }) => coverage !== null);
  const measured = chosen(withCoverage).filter((one) => one.commit === withCoverage[0]?.commit || isCheckedOut(one));
  await writePulled(project.root.realPath, { batches: files.flatMap(batchesOf), measured, figures: shared.figures });
  const when = `at ${newest.commit.slice(0, 7)}, ${age(newest.at, Date.now())}`;
  return {
    summary: `Pulled ${contentsOf({ files: chosen(files) })} from ${remote.name}, ${when}.`,
    details: lacking > 0 ? [toFetch] : [],
  };
}

/** The newest first. The texts come from this clone's own objects. */
async function withTexts({ git }: Remote, { files }: Shared): Promise<WithText[]> {
  const texts = await git.blobs(
    files.map(({ blob }) => blob),
    new Map(),
  );
  return files
    .flatMap((one) => {
      const stored = texts.get(one.blob);
      const text = stored && one.crlf ? new SourceText(stored.text.replaceAll('\n', '\r\n')) : stored;
      return text === undefined ? [] : { ...one, text, at: Math.min(one.at, Date.now()) };
    })
    .sort((a, b) => b.at - a.at);
}

function batchesOf({ file, text, units, mutants, at, commit }: WithText): ResultBatch[] {
  const fits = ({ start, end }: Result['range']): boolean => start <= end && end <= text.text.length;
  const version = { file, text, units: units.filter(fits) };
  const vetted = (result: Result): Result =>
    result.replacement === null || isPlainChange(text.slice(result.range), result.replacement)
      ? result
      : { ...result, replacement: null, description: result.description ?? result.mutator };
  return mutants.map(({ tool, toolFolder, isWhole, settings, results: all }) => {
    const results = all.filter(({ range }) => fits(range)).map(vetted);
    const listing = { ranges: isWhole ? null : [], report: resultsFolder, settings, replaces: [] };
    return { version, at, tool, toolFolder, listing, results, pulledFrom: commit };
  });
}
