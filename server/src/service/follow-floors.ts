// The repairs of `check --fix` that keep floors with the code.
import { formatPercent, percentOf, shortfall } from '../analysis/gate/figures';
import { type FloorResult, subjectOf } from '../analysis/gate/floors';
import { readChange } from '../analysis/weakening/change';
import { pairTests } from '../analysis/weakening/test-pairs';
import { lostTests } from '../analysis/weakening/tests';
import { sum } from '../base/collections';
import { type FileEdit, mergeEdits } from '../base/edit';
import { folderLabel, folderOf, isWithin, relativeTo } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import { isGlob } from '../base/wildcard';
import { count } from '../base/words';
import { pairsOf } from '../config/edits';
import { parseToml, rangeOf, tomlString } from '../languages/toml';
import { isMeasurable } from '../languages/code';
import type { Plan } from '../model/plan';
import { recentChanges } from './gaps';
import type { Judged } from './judged';
import { renamedFolders } from './renamed-folders';

/** Moves the floor of a renamed folder, and removes that of a deleted one. */
export async function followFolders(judged: Judged): Promise<Plan> {
  const { files, verdict } = judged;
  const gone = verdict.floors.filter(
    ({ label, folder, figure }) =>
      figure === null && label === folder && !files.all().some((file) => isWithin(folder, file)),
  );
  const renames = await renamedFolders(
    gone.map(({ folder }) => folder),
    judged,
  );
  const done: string[] = [];
  const edits: FileEdit[] = [];
  for (const floor of gone) {
    const written = writtenFloor(floor, judged);
    if (written === null) continue;
    const { file, base, key, line } = written;
    const folder = renames.get(floor.folder);
    if (folder !== undefined && isWithin(folderOf(file), folder)) {
      const text = tomlString(folderLabel(relativeTo(folderOf(file), folder)));
      edits.push({ file, base, edits: [{ ...key, text }] });
      done.push(`Moved the floor of ${floor.label} to ${folderLabel(folder)}.`);
    } else {
      edits.push({ file, base, edits: [{ ...line, text: '' }] });
      done.push(`Removed the floor of ${floor.label}, which is gone.`);
    }
  }
  return { edits: mergeEdits(edits), summary: done.join(' ') };
}

/**
 * Lowers a floor when the code that the change deletes would make up for the breach, and nothing else explains it: no
 * changed line is uncovered, and no test of the code that stays is deleted or edited.
 */
export async function lowerForDeletions(judged: Judged): Promise<Plan> {
  const { verdict, project, analysis } = judged;
  const breached = verdict.floors.filter(({ holds, measure, figure }) => !holds && measure === 'coverage' && figure);
  const nothing = { edits: [], summary: '' };
  if (breached.length === 0 || verdict.blockers.length + verdict.outdatedReports.length > 0) return nothing;
  const changes = await recentChanges(project);
  if ('error' in changes || verdict.failing.some(({ kind }) => kind === 'run' || kind === 'skip')) return nothing;
  const change = await readChange(analysis, verdict.evidence, changes);
  const tests = await pairTests(change);
  const isEdited = [...tests.today].some(([now, old]) => old && old.words.join() !== now.words.join());
  if (isEdited || lostTests(tests, change).length > 0) return nothing;

  const done: string[] = [];
  const edits: FileEdit[] = [];
  for (const floor of breached) {
    const { figure, percent, folder, label, unmeasured = [] } = floor;
    const own = change.changed.filter(({ file }) => isWithin(folder, file) && isMeasurable(file));
    const lines = sum(
      own,
      ({ before, today }) =>
        (before?.text.trimEnd().split('\n').length ?? 0) - (today?.text.trimEnd().split('\n').length ?? 0),
    );
    const changed = await changes.among(own.flatMap(({ file, today }) => (today ? file : [])));
    const uncovers = verdict.evidence.files.some(({ file, findings }) =>
      findings.some(
        ({ kind, span }) =>
          kind === 'uncovered' &&
          span &&
          [...(changed.get(file)?.lines ?? [])].some((line) => span.start.line <= line && line <= span.end.line),
      ),
    );
    const written = writtenFloor(floor, judged);
    if (!figure || written === null || uncovers || unmeasured.length > 0) continue;
    const withDeleted = { ...figure, reached: figure.reached + lines, total: figure.total + lines };
    if (lines <= 0 || shortfall(withDeleted, percent) > 0) continue;
    const lower = Math.floor(percentOf(figure) + 1e-9);
    const reason = `Lowered from ${percent}: ${count(lines, 'line')} of tested code went, which left ${formatPercent(figure)}.`;
    const { file, base, value, line } = written;
    const comment = { start: line.start, end: line.start, text: `# ${reason}${base.eol}` };
    edits.push({ file, base, edits: [comment, { ...value, text: String(lower) }] });
    done.push(`Lowered the floor of ${subjectOf(label)} to ${lower}%, since only tested code was deleted.`);
  }
  return { edits: mergeEdits(edits), summary: done.join(' ') };
}

/** Only a floor that has a line of its own in an `unproven.toml`, and that names its folder, is edited. */
function writtenFloor(
  { file, span }: FloorResult,
  { files }: Judged,
): { file: string; base: SourceText; key: Range; value: Range; line: Range } | null {
  const base = file?.endsWith('unproven.toml') ? files.text(file) : null;
  const parsed = file && base && parseToml(file, base);
  if (!file || !base || !parsed || 'problem' in parsed || span === null) return null;
  const pairs = pairsOf(parsed.program).filter(({ pair }) => base.lineAt(pair.range[0]) === span.start.line);
  const [own] = pairs;
  const value = pairs.findLast(
    ({ path, pair }) => pair.value.type === 'TOMLValue' && (path[2] ?? 'percent') === 'percent',
  );
  const key = own?.pair.key.keys.at(-1);
  if (own?.path.length !== 2 || isGlob(own.path[1] ?? '') || value === undefined || key === undefined) return null;
  const line = { start: base.lineStart(span.start.line), end: base.lineStart(base.lineAt(own.pair.range[1]) + 1) };
  return { file, base, key: rangeOf(key), value: rangeOf(value.pair.value), line };
}
