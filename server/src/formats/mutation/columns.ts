/** The UTF-16 index of a 1-based column that counts code points; null past the end of the line. */
export function indexOfCodePointColumn(line: string, column: number): number | null {
  return indexOfColumn(line, column, () => 1);
}

/** The UTF-16 index of a 1-based column that counts UTF-8 bytes; null past the end or inside a character. */
export function indexOfByteColumn(line: string, column: number): number | null {
  return indexOfColumn(line, column, (point) => (point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4));
}

function indexOfColumn(line: string, column: number, widthOf: (codePoint: number) => number): number | null {
  let index = 0;
  let reached = 1;
  while (reached < column && index < line.length) {
    const point = line.codePointAt(index) ?? 0;
    reached += widthOf(point);
    index += point > 0xffff ? 2 : 1;
  }
  return reached === column ? index : null;
}
