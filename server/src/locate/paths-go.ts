import { best, remembered } from '../base/collections';
import { ancestorsOf, baseName, folderOf, isWithin, joinPath, relativeTo } from '../base/paths';
import type { ProjectFiles } from '../model/project-files';

/** The project's Go modules. A module's name says nothing of its folder, and `/v2` is no folder at all. */
export class GoModules {
  private found: { readonly name: string; readonly folder: string }[] | undefined;

  private readonly directives = new Map<string, ReadonlySet<string>>();

  constructor(private readonly files: ProjectFiles) {}

  /** Where an import path lies, by the longest module name. Of modules with one name, the one that holds `nearFolder` wins. */
  locate(importPath: string, nearFolder: string): string[] {
    const owners = this.modules().filter(({ name }) => isWithin(name, importPath));
    const namesakes = best(owners, ({ name }) => name.length);
    const around =
      namesakes.length > 1
        ? ancestorsOf(nearFolder).flatMap((folder) => namesakes.filter((module) => module.folder === folder))
        : [];
    return (around.length > 0 ? around.slice(0, 1) : namesakes).map(({ name, folder }) =>
      joinPath(folder, relativeTo(name, importPath)),
    );
  }

  /** Whether a profile's path is a name that generated code gives its lines with `//line`, as goyacc does `yaccpar`. */
  isLineDirective(path: string, nearFolder: string): boolean {
    const folders = this.locate(folderOf(path), nearFolder);
    // The generated file itself is often not in git, but only a directive gives a name without Go's extension.
    if (!path.endsWith('.go')) return folders.length > 0;
    return folders.some((folder) => this.directivesIn(folder).has(baseName(path)));
  }

  private directivesIn(folder: string): ReadonlySet<string> {
    return remembered(this.directives, folder, () => {
      const sources = this.files.all().filter((file) => file.endsWith('.go') && folderOf(file) === folder);
      const directive = /(?:^\/\/|\/\*)line (\S+?):\d/gm;
      const found = sources.flatMap((file) => [...(this.files.text(file)?.text ?? '').matchAll(directive)]);
      return new Set(found.map(([, name = '']) => baseName(name)));
    });
  }

  private modules(): readonly { readonly name: string; readonly folder: string }[] {
    if (this.found !== undefined) return this.found;
    const manifests = this.files.named('go.mod').map((file) => [folderOf(file), this.files.text(file)?.text ?? '']);
    const own = manifests.flatMap(([folder = '', text = '']) => {
      const name = /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(text)?.[1];
      return name === undefined ? [] : [{ name, folder }];
    });
    // `replace` may bring a module in under another name than its own.
    const aliases = new Map<string, string>();
    for (const [folder = '', text = ''] of manifests)
      for (const [, name = '', path = ''] of text.matchAll(
        /^(?:replace)?[ \t]*(\S+)(?: v\S+)? => (\.\.?(?:\/\S*)?)\s*$/gm,
      ))
        if (!own.some((module) => module.name === name)) aliases.set(name, joinPath(folder, path));
    return (this.found = [...own, ...[...aliases].map(([name, folder]) => ({ name, folder }))]);
  }
}
