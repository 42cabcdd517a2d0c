import { excerpt } from '../base/words';
import type { Mutant } from '../model/finding';

/** The change in a few characters. Where it is longer than `room`, what both sides share goes: `> → >=`. */
export function shortChange({ original, replacement, description, mutator }: Mutant, room = 48): string {
  if (original === null || replacement === null) return excerpt(description ?? mutator, 50);
  const [before = [], after = []] = [original, replacement].map((code) =>
    excerpt(code.slice(0, 2000), 2000).split(' '),
  );
  const isLong = [...before, ...after].join(' ').length > room;
  const canShrink = (): boolean => isLong && before.length > 1 && after.length > 1;
  while (canShrink() && before[0] === after[0]) for (const words of [before, after]) words.shift();
  while (canShrink() && before.at(-1) === after.at(-1)) for (const words of [before, after]) words.pop();
  return `${excerpt(before.join(' '), 32)} → ${excerpt(after.join(' '), 32) || 'nothing'}`;
}
