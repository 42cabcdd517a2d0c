import { join } from 'node:path';
import { SourceText } from '../../../server/src/base/source-text';
import { Project } from '../../../server/src/workspace/project';
import { stryker } from '../../support/made-reports';
import { scratch, setAge } from '../../support/scratch';

export const code = 'const low = a > 1;\n';

/** A StrykerJS report with one mutant of `code` for each path, from its status. */
export function mutated(statuses: Record<string, string>, extra = {}) {
  const files = Object.entries(statuses).map(([path, status]) => [path, [code, ['a > 1', 'a >= 1', status]]]);
  return stryker(Object.fromEntries(files), extra);
}

/** A JaCoCo report in which each file has one line, from whether that ran. */
export function jacoco(files: Record<string, boolean>) {
  const packages = Object.entries(files).map(([path, ran]) => {
    const [, folder, name] = /(.*)\/(.*)/.exec(path);
    const line = `<line nr="1" mi="${Number(!ran)}" ci="${Number(ran)}"/>`;
    return `<package name="${folder}"><sourcefile name="${name}">${line}</sourcefile></package>`;
  });
  return `<report name="r">${packages.join('')}</report>`;
}

/** Git's word that these files, with these texts, were deleted since a report was written, and those added. */
export function since(deleted: Record<string, string | null>, added: string[] = []) {
  const texts = Object.entries(deleted).map(([file, text]) => [file, text === null ? null : new SourceText(text)]);
  return { holdsReport: false, changes: { deleted: Object.keys(deleted), added, texts: new Map(texts as never) } };
}

/**
 * The verdict on a project, with its evidence. A file under `old/` is of an earlier run. `git` stands in for git's
 * answer on every report, `named` is `--artifact`, and `renamed` is what the editor has renamed since the runs.
 */
export async function checked(
  files: Record<string, string>,
  { opened = '', named = null, git = null, renamed = {}, ages = {} } = {},
) {
  const root = scratch({ 'unproven.toml': '', ...files });
  for (const file of Object.keys(files)) if (/(?:^|\/)old\//.test(file)) setAge(join(root, file), 600);
  for (const [file, minutes] of Object.entries(ages)) setAge(join(root, file), minutes as number);
  const project = new Project(join(root, opened), { artifacts: named?.map((path) => join(root, path)) });
  project.configure({ trusted: false });
  for (const [from, to] of Object.entries(renamed)) project.history.recordRename(from, to as string);
  await project.refresh();
  project.history.clues = { ...project.history.clues, revisionOf: () => git };
  const { outcome, findings, blockers, mutation, evidence } = await project.verdict();
  return {
    ...evidence,
    outcome,
    findings,
    blockers,
    mutation,
    aside: evidence.setAside.map(({ path, reason }) => `${path} ${reason}`),
    report: (path: string) => evidence.reports.find((report) => report.path === path),
  };
}
