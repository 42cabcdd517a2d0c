import { languageOf } from './registry';

/** A version of a file that no test can load and still pass. */
export interface Unloadable {
  readonly text: string;
  /** It builds, and fails as it starts. A failed build then shows nothing: a compiler also reads files that no test uses. */
  readonly builds: boolean;
}

const byFamily: Readonly<Record<string, (text: string) => string>> = {
  go: (text) => `${text}\nfunc init() { panic("unproven: this file was loaded") }\n`,
  // An exception could be caught, as around an optional import.
  python: () => 'import os\n\nos._exit(97)\n',
  // The condition keeps a type checker from calling the rest unreachable.
  javascript: (text) =>
    text.replace(/^(?:#!.*\r?\n)?/, "$&if (Date.now() > 0) throw new Error('unproven: this file was loaded');\n"),
};

export function unloadable(file: string, text: string): Unloadable {
  const make = byFamily[languageOf(file)?.family ?? ''];
  return make === undefined
    ? { text: ')]} unproven: this file was loaded "\n', builds: false }
    : { text: make(text), builds: true };
}
