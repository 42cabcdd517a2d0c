// Ways to damage a text, for the properties that `npm run fuzz` runs for longer.
import fc from 'fast-check';

export const awkward = [
  '|0|-1|1e999|1.5|4000000000|99999999999999999999|NaN|null|true|[]|{}|""|[[]]|"__proto__"|"constructor"|"toString"',
  "\0|\x1b[|\ufeff|\u2028|😀|\\|\"|'''|,|:|\n|\r",
  '<|>|&|&#0;|<![CDATA[|<!--|/*|//|`${|end_of_record|AG-SKIP component=a test=',
].flatMap((words) => words.split('|'));

export const place = fc.noBias(fc.nat(1_000_000));
export const edit = fc.record({
  kind: fc.constantFrom('token', 'token', 'token', 'insert', 'delete', 'repeat', 'byte'),
  at: place,
  length: fc.nat(300),
  text: fc.constantFrom(...awkward),
});

export function damaged(text: string, edits: { kind: string; at: number; length: number; text: string }[]) {
  let result = text;
  for (const { kind, at: seed, length, text: inserted } of edits) {
    const at = seed % (result.length + 1);
    const [before, after] = [result.slice(0, at), result.slice(at)];
    // Swapping one value for another keeps the syntax whole, which reaches the checks behind the parser.
    const value = /(?<=[:,[=] ?)(?:"[^"\n]*"|[\w.-]+|\[[^[\]]*\]|\{[^{}]*\})/;
    if (kind === 'token') result = before + after.replace(value, () => inserted);
    if (kind === 'insert') result = before + inserted + after;
    if (kind === 'delete') result = before + after.slice(length);
    if (kind === 'repeat') result = before + after.slice(0, length) + after;
    if (kind === 'byte') result = before + String.fromCharCode(length) + after.slice(1);
  }
  return result;
}
