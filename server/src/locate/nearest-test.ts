import { byText } from '../base/collections';
import { baseName, folderOf } from '../base/paths';
import { familyOf, isTestCode } from '../languages/code';
import { languageOf } from '../languages/registry';
import type { ProjectFiles } from '../model/project-files';
import { packageFinder } from '../toolchains/layout';

/** Only this many test files, the nearest by path, are searched for a function's name. */
const mostSearched = 40;

/** Where a new test of some code most likely belongs. Null in a project without tests in that language. */
export function nearestTestFile(file: string, functionName: string | null, files: ProjectFiles): string | null {
  const inlineMark = languageOf(file)?.inlineTestMark;
  if (inlineMark !== undefined && files.text(file)?.text.includes(inlineMark) === true) return file;
  const [family, packageOf] = [familyOf(file), packageFinder(files)];
  const [stem, folders] = [stemOf(file), folderOf(file).split('/')];
  const byPath = files
    .all()
    .filter(
      (other) => other !== file && familyOf(other) === family && (isTestCode(other) || /^tests?$/.test(stemOf(other))),
    )
    .map((test) => {
      const own = folderOf(test).split('/');
      const parting = folders.findIndex((name, at) => own[at] !== name);
      // Tests lie beside the code, or in a tree that mirrors it.
      const nearness =
        (parting < 0 ? folders.length + 1 : parting) + own.filter((name) => folders.includes(name)).length;
      const isApart = packageOf(test) !== packageOf(file);
      return { test, score: nearness + (stemOf(test) === stem ? 6 : 0) - (isApart ? 20 : 0) };
    })
    .sort((a, b) => b.score - a.score || byText(a.test, b.test));
  const searched = byPath.slice(0, mostSearched).flatMap(({ test, score }) => {
    const text = files.text(test)?.text ?? '';
    if (!/test|\bit\b/i.test(text)) return [];
    return { test, score: score + (functionName !== null && mentions(text, functionName) ? 7 : 0) };
  });
  return searched.sort((a, b) => b.score - a.score)[0]?.test ?? null;
}

/** Whether code holds the last part of a name such as `Cart.add` as a whole word. */
export function mentions(code: string, functionName: string): boolean {
  const word = functionName.slice(functionName.lastIndexOf('.') + 1);
  if (word === '') return false;
  for (let at = code.indexOf(word); at >= 0; at = code.indexOf(word, at + 1))
    if (!/[\w$]/.test(code.charAt(at - 1) + code.charAt(at + word.length))) return true;
  return false;
}

/** `cart` of `cart.ts`, `cart.test.ts`, `test_cart.py` and `CartTest.java`. */
function stemOf(file: string): string {
  return baseName(file)
    .replace(/\..*/, '')
    .replace(/^test_|^_|_tests?$|Tests?$/g, '')
    .toLowerCase();
}
