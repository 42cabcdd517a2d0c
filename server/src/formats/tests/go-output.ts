import type { LoggedLine } from '../../model/facts';
import { checkedLine } from '../limits';

/** The `file.go:12: message` entries in a Go test's output. A message's further lines are indented more deeply. */
export function goLoggedLines(output: string): LoggedLine[] {
  const logged: { path: string; line: number; message: string }[] = [];
  let indent = -1;
  for (const text of output.split('\n')) {
    const line = text.trim();
    const depth = text.length - text.trimStart().length;
    const last = logged.at(-1);
    if (last && indent >= 0 && depth >= indent + 4) {
      last.message += `\n${line}`;
      continue;
    }
    const place = /\.go:(\d{1,7}):(?: |$)/.exec(line);
    indent = place && depth >= 4 ? depth : -1;
    if (!place || indent < 0) continue;
    const message = line.slice(place.index + place[0].length);
    logged.push({ path: line.slice(0, place.index + '.go'.length), line: checkedLine(Number(place[1])), message });
  }
  return logged;
}
