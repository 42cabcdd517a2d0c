/** Any text as one line of Markdown that renders as exactly that text: no link, tag, table cell or editor icon. */
export function plainMarkdown(text: string): string {
  return text.replace(/[\s\u0000-\u001f\u007f]+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Any text as an inline code span. */
export function codeSpan(text: string): string {
  const line = text.replace(/[\s\u0000-\u001f\u007f]+/g, ' ').trim();
  if (line === '') return '` `';
  const fence = '`'.repeat(longestBacktickRun(line) + 1);
  return line.includes('`') ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** Any text as a fenced block that nothing in it can close. */
export function codeBlock(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(longestBacktickRun(text) + 1, 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
