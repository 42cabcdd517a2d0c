import { csharp } from './csharp/csharp';
import { gherkin } from './gherkin';
import { go } from './go/go';
import { java } from './java/java';
import { javascript, typescript } from './javascript/javascript';
import type { Language } from './language';
import { python } from './python/python';
import { rust } from './rust/rust';
import { shell } from './shell';

export const languages: readonly Language[] = [csharp, gherkin, go, java, javascript, python, rust, shell, typescript];

const byExtension = new Map(languages.flatMap((language) => language.extensions.map((end) => [end, language])));

export function languageOf(file: string): Language | null {
  return byExtension.get(file.slice(file.lastIndexOf('.'))) ?? null;
}

/** False means that the file holds no skip construct, so the scan need not parse it. */
export function mayHoldSkip(file: string, text: string): boolean {
  return languageOf(file)?.mayHoldSkip(file, text) ?? false;
}
