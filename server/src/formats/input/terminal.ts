/** Text without colour codes and the control characters that XML forbids. NUL stays, since it shows a damaged file. */
export function withoutControls(text: string): string {
  return text.replace(/\x1b\[[\d;]{0,20}[A-Za-z]|\x1b\(B|[\x01-\x08\x0b\x0c\x0e-\x1f]/g, '');
}

/** As `withoutControls`, and also without the colour codes that a runner spelled out to keep its XML legal. */
export function plainOutput(text: string): string {
  return withoutControls(text).replace(/(?:&(?:amp)?#(?:27|x1b);|#x1b)\[[\d;]{0,20}m/gi, '');
}

/** False for JSON and markup. They can quote a log, so a damaged report could otherwise be read as one. */
export function mayBeLog(head: string, path: string): boolean {
  return !/\.(?:jsonl?|xml|html?)$/.test(path) && !/^\s*(?:<[?!\w]|(?:\[\s*)?\{\s*")/.test(head);
}

/** A line of a log, without colours and without the time that GitHub Actions puts before it. */
export function logLine(line: string): string {
  return withoutControls(line).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/, '');
}
