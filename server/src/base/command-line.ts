/** Words as they are typed. Single quotes keep text literal in POSIX shells and in PowerShell, which differ only in how they hold a quote. */
export function commandLine(words: readonly string[]): string {
  const quote = process.platform === 'win32' ? "''" : "'\\''";
  return words.map((word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", quote)}'`)).join(' ');
}
