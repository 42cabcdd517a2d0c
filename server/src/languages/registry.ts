import { javascript, typescript } from './javascript/javascript';
import type { Language } from './language';

export const languages: readonly Language[] = [typescript, javascript];

const byExtension = new Map(languages.flatMap((language) => language.extensions.map((end) => [end, language])));

export function languageOf(file: string): Language | null {
  return byExtension.get(file.slice(file.lastIndexOf('.'))) ?? null;
}

/** False means that the file holds no skip construct, so the scan need not parse it. */
export function mayHoldSkip(file: string, text: string): boolean {
  return languageOf(file)?.mayHoldSkip(file, text) ?? false;
}
