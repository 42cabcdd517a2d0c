import { driftOf, manifestFile, manifestOf } from '../analysis/gate/manifest';
import { joinPath } from '../base/paths';
import type { Plan, Refusal } from '../model/plan';
import { badgesOf } from '../present/badges';
import { writeInto } from '../workspace/disk/output-folder';
import type { CheckedFolder } from './checked-folder';
import { type Judged, unlessJudgeable } from './judged';

export { manifestFile };

/** One sentence for each committed figure that this run does not bear out. */
export function manifestDrift(judged: Judged): string[] | Refusal {
  return unlessJudgeable(judged) ?? driftOf(judged.verdict, judged.files);
}

export function planManifest(judged: Judged): Plan | Refusal {
  const file = joinPath(judged.verdict.evidence.scope, manifestFile);
  const base = judged.files.text(file);
  const text = `${JSON.stringify(manifestOf(judged.verdict), null, 2)}\n`.replaceAll('\n', base?.eol ?? '\n');
  const edits = [{ file, base, edits: [{ start: 0, end: base?.text.length ?? 0, text }] }];
  return unlessJudgeable(judged) ?? { edits, summary: `Recorded today's figures in ${file}.` };
}

/** Writes a badge for each committed figure to the absolute folder `out`, and gives their names. */
export async function writeBadges({ project }: CheckedFolder, out: string): Promise<string[]> {
  const badges = [...badgesOf(project.files, project.root.scope)];
  await writeInto(out, new Map(badges.map(([name, badge]) => [name, `${JSON.stringify(badge)}\n`])));
  return badges.map(([name]) => name);
}
