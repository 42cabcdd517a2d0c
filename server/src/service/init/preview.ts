import { Project } from '../../workspace/project';
import type { Judged } from '../judged';

/** What the gate would say if a file had another text. The text stays in place for later calls. */
export type Preview = (file: string, text: string) => Promise<Judged>;

/** A second reading of a folder. It sees the editor's unsaved texts too, and judges all lines. */
export async function previewOf({ project: real }: Judged): Promise<Preview> {
  const project = new Project(real.root.absolute(real.root.scope), real.options);
  project.configure({ ...real.settings, changedSince: null });
  for (const file of real.files.unsaved()) project.files.setBuffer(file, real.files.text(file)?.text ?? null);
  await project.refresh();
  return async (file, text) => {
    project.files.setBuffer(file, text);
    const verdict = await project.verdict();
    return { project, files: project.files, analysis: await project.analysis(), verdict };
  };
}
