/** Any text as one line of Markdown that renders as exactly that text: no link, tag, table cell or editor icon. */
export function plainMarkdown(text: string): string {
  return text
    .replace(/[\s\u0000-\u001f\u007f]+/g, ' ')
    .replace(
      /[!#$&*<>@[\\\]^_`{|}~]|(?<=\])\(|:(?=[:/a-z+-])|(?<=www)\.|(?<=^ ?)[-+=]|(?<=^ ?\d{1,9})[.)](?= |$)/gi,
      '\\$&',
    );
}

/** A message of ours as Markdown. What stands between backticks shows as code, and all of it stays text. */
export function sentenceMarkdown(sentence: string): string {
  const parts = sentence.split('`');
  if (parts.length % 2 === 0) return plainMarkdown(sentence);
  // Two spans side by side would join their backticks and end somewhere else.
  if (parts.slice(1, -1).some((part) => part.trim() === '')) return plainMarkdown(sentence);
  return parts.map((part, index) => (index % 2 === 0 ? plainMarkdown(part) : codeSpan(part))).join('');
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
