import { best } from '../base/collections';
import { baseName, folderOf } from '../base/paths';
import { IN_MODULE } from '../model/facts';
import { filesEndingIn, type ProjectFiles } from '../model/project-files';

/** The files that a package's folders and a file name may mean, in any module unless the path names one. */
export function filesInPackage(path: string, files: Pick<ProjectFiles, 'named' | 'text'>): string[] {
  const at = path.indexOf(IN_MODULE);
  const inPackage = at < 0 ? path : path.slice(at + IN_MODULE.length);
  const byFolder = filesEndingIn(files, inPackage);
  // Kotlin's conventions leave the root package out of the folders, and Scala and Groovy allow any folder.
  const byDeclaration = (/\.(?:kt|scala|groovy)$/.test(path) ? files.named(baseName(path)) : []).filter(
    (file) => !byFolder.includes(file) && declaredPackage(files.text(file)?.text ?? '') === folderOf(inPackage),
  );
  const found = [...byFolder, ...byDeclaration];
  return at < 0 ? found : best(found, (file) => likenessToModule(file, path.slice(0, at)));
}

/** The package name, with `/` between its parts. Scala may spread the name over several `package` clauses. */
function declaredPackage(text: string): string {
  const clauses = Array.from(text.matchAll(/^package[ \t]+(?!object\b)([\p{L}\p{N}_.`]+)/gmu), (match) => match[1]);
  return clauses.join('.').replaceAll('`', '').replaceAll('.', '/');
}

/** A module is usually named after its folder, sometimes with the project's name as a prefix, as in `shop-web`. */
function likenessToModule(file: string, module: string): number {
  const folders = file.replace(/(?:^|\/)src\/.*/, '').split('/');
  const own = folders.at(-1) ?? '';
  if (own === module) return 2;
  return Number(module.endsWith(`-${own}`) || own.endsWith(`-${module}`) || folders.includes(module));
}
