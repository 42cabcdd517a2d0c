import type { Language } from '../language';
import { lexicon } from './lexicon';
import { csharpNaming } from './naming';
import { readSites } from './sites';

/** Directives, attributes, and the heads of types. Each text is tokens joined by a space. */
const declaration =
  /^(?:(?:global )?using (?!var |\(|\S+ \S+ = )|namespace |extern alias |#)|(?:^| )(?:class|struct|interface|enum|delegate) [^(]*(?:[{;]$|\()/;

function isMemberWithoutBody(code: string, holder: string): boolean {
  if (/(?:^| )enum /.test(holder)) return true;
  return /^[^=]*;$/.test(code) && (/(?:^| )interface /.test(holder) || /(?:^| )(?:abstract|extern) /.test(code));
}

export const csharp: Language = {
  id: 'csharp',
  extensions: ['.cs'],
  lexicon: () => lexicon,
  family: 'csharp',
  testNames: /Tests?\.cs$/,
  testFolders: /(?:^|[/.])(?:Unit|Integration|Functional|Acceptance)?Tests?\//,
  buildScripts: /^(?:AssemblyInfo|GlobalUsings|GlobalSuppressions)\.cs$/,
  statements: {
    ending: 'semicolon',
    runs: (code, within) => !declaration.test(code) && !isMemberWithoutBody(code, within.at(-1) ?? ''),
  },
  mayHoldSkip: (_file, text) =>
    /Skip\w*\s*=|\bSkip\s*\.|\.\s*(?:Skip(?:When|Unless)\b|Inconclusive)|Assert\s*\.\s*Skip|Ignore|Explicit|Assume|Platform|Culture\b|Condition|(?:Skip|Inconclusive)\w*Exception/.test(
      text,
    ),
  reader: { grammar: () => 'c-sharp', readTree: readSites },
  naming: csharpNaming,
};
