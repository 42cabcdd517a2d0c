/** Words as they are typed in a POSIX shell, where single quotes keep text literal. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w./:=,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
