/**
 * Quotes arguments for a shell. Single quotes keep text literal in POSIX shells and in PowerShell, which differ only in
 * how they escape a quote.
 */
export function commandLine(words: readonly string[]): string {
  const isWindows = process.platform === 'win32';
  const [plain, quote] = isWindows ? [/^[\w./:=-]+$/, "''"] : [/^[\w./:=,@+-]+$/, "'\\''"];
  return words.map((word) => (plain.test(word) ? word : `'${word.replaceAll("'", quote)}'`)).join(' ');
}
