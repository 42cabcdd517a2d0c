import { plain } from './plain-text';

const styles = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** Sanitises untrusted text for a terminal, and colours it if the terminal supports that. */
export type Paint = (style: keyof typeof styles, text: string) => string;

export function painter(colors: boolean): Paint {
  return (style, words) => (colors ? `\u001b[${styles[style]}m${plain(words)}\u001b[0m` : plain(words));
}

export function titled(heading: string, rows: readonly string[], paint: Paint): string[] {
  return rows.length === 0 ? [] : [paint('bold', heading), ...rows];
}

export function andMore(amount: number, indent = '  '): string[] {
  return amount > 0 ? [`${indent}and ${amount} more`] : [];
}
