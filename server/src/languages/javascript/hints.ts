// Searches of plain text, which spare the parser most files.

const skipWord =
  /skip|todo|fixme|only|runIf|ignore|pending\(|\.if\(|\b(?:x(?:it|test|specify|describe|context)|f(?:it|describe))\b/g;
/** A call with nothing but a title, which Mocha reports as pending. */
export const testWithoutBody = /\b(?:it|test|specify)\((?<!\.\w+\()\s*(['"`])(?:(?!\1)[^\\\n]|\\.){0,500}\1[\s,]*\)/;

export function mayHoldSkip(_file: string, text: string): boolean {
  for (const { 0: word, index } of text.matchAll(skipWord)) {
    if (!/^(?:skip|todo|fixme|only|runIf|ignore)$/.test(word)) return true;
    // These are everyday words, but as a member or a key they stand behind punctuation or start a line.
    const isWhole = !/^(?!If)\w/.test(text.slice(index + word.length, index + word.length + 2));
    if (isWhole && /^$|[.'"{,\n]$|\*\/$/.test(text.slice(Math.max(index - 40, 0), index).replace(/[ \t]+$/, '')))
      return true;
  }
  return testWithoutBody.test(text);
}

export function isTestFile(file: string): boolean {
  return /(?:^|[/._-])(?:tests?|specs?|e2e|cy|cypress|testing|integration)[/._-]|(?:Test|Spec)s?\./.test(file);
}
