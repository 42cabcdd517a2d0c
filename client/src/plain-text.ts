const wordJoiner = '\u2060';

/**
 * Notifications, pickers and the status bar turn `[x](command:…)` into a link and `$(name)` into an icon, and share no
 * escape for either. An invisible character before the bracket keeps both as the text that they are.
 */
export function plainText(text: string): string {
  return text.replace(/[\]$](?=\()/g, `$&${wordJoiner}`);
}

/** `1 line`, `2,000 lines`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}
