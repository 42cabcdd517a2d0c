/** Sixteen hex digits for a list of strings. Ids are made of it, so its result must never change. Not cryptographic. */
export function stableHash(...parts: readonly string[]): string {
  let low = 0x9e3779b9;
  let high = 0x7f4a7c15;
  for (const part of parts) {
    for (let index = 0; index < part.length; index++) {
      const unit = part.charCodeAt(index);
      low = Math.imul(low ^ unit, 0x85ebca6b);
      low ^= low >>> 13;
      high = Math.imul(high ^ unit, 0xc2b2ae35);
      high ^= high >>> 15;
    }
    low = Math.imul(low ^ (0x10000 + part.length), 0x85ebca6b);
    high = Math.imul(high ^ (0x10000 + part.length), 0xc2b2ae35);
  }
  const first = scramble(low + scramble(high));
  return hex(first) + hex(scramble(high + first));
}

function scramble(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 16), 0x27d4eb2f);
  return mixed ^ (mixed >>> 15);
}

/** One step of a quick hash of numbers, for keys that are never stored. */
export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

const bytes = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** Eight hex digits. */
export function hex(value: number): string {
  return `${bytes[value >>> 24]}${bytes[(value >>> 16) & 255]}${bytes[(value >>> 8) & 255]}${bytes[value & 255]}`;
}

/** Hands out ids, and a different one each time that the same parts come again. */
export class IdSource {
  private readonly taken = new Map<string, number>();

  next(...parts: readonly string[]): string {
    const id = stableHash(...parts);
    const earlier = this.taken.get(id) ?? 0;
    this.taken.set(id, earlier + 1);
    return earlier === 0 ? id : stableHash(id, String(earlier));
  }
}
