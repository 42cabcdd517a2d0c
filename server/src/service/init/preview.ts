import { Project } from '../../workspace/project';
import type { Judged } from '../judged';

/** A second reading of a folder, in which files can be given other texts to see what the gate would say. */
export class InitPreview {
  private constructor(private readonly project: Project) {}

  /** It sees the editor's unsaved texts too, and judges all lines. */
  static async of({ project: real }: Judged): Promise<InitPreview> {
    const project = new Project(real.root.absolute(real.root.scope), real.options);
    project.configure({ ...real.settings, changedSince: null });
    for (const file of real.files.unsaved()) project.files.setBuffer(file, real.files.text(file)?.text ?? null);
    await project.refresh();
    return new InitPreview(project);
  }

  /** The text stays in place for later calls. */
  async with(file: string, text: string): Promise<Judged> {
    const { project } = this;
    project.files.setBuffer(file, text);
    const verdict = await project.verdict();
    return { project, files: project.files, analysis: await project.analysis(), verdict };
  }
}
