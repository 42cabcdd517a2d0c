import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { decodeText, editBytes, readText } from '../../../server/src/workspace/disk/text-files';
import { scratch } from '../../support/scratch';

const littleEndian = (text) => Buffer.from(text, 'utf16le');
const bigEndian = (text) => littleEndian(text).swap16();
const savedAs = [
  ['utf-8', '', (text) => Buffer.from(text)],
  ['utf-8', '\ufeff', (text) => Buffer.from(text)],
  ['utf-16le', '\ufeff', littleEndian],
  ['utf-16be', '\ufeff', bigEndian],
] as const;

test.each(savedAs)('reads and edits %s with the mark %j', (encoding, mark, encode) => {
  const bytes = encode(`${mark}a é😀\r\nb`);
  expect(readText(join(scratch({ 'a b.txt': bytes }), 'a b.txt'))).toMatchObject({ text: 'a é😀\r\nb', encoding });
  const edits = [
    { start: 7, end: 8, text: 'ü' },
    { start: 0, end: 0, text: '1' },
    { start: 0, end: 0, text: '2' },
  ];
  expect(editBytes(bytes, edits)).toEqual(encode(`${mark}12a é😀\r\nü`));
});

test.each(['<meta charset="latin1">é', '<?xml version="1.0" encoding="ISO-8859-1"?>é'])(
  'a source that starts with %s is still UTF-8',
  (text) => {
    expect(decodeText(Buffer.from(text)).text).toBe(text);
  },
);

test('what is not a file has no text', () => {
  const folder = scratch({ file: '' });
  expect(['missing', '.', 'file/below'].map((name) => readText(join(folder, name)))).toEqual([null, null, null]);
  expect(readText(join(folder, 'file'))?.text).toBe('');
});

test('half a UTF-16 unit at the end is not text, and is kept', () => {
  const bytes = Buffer.from([0xfe, 0xff, 0, 97, 7]);
  expect(decodeText(bytes).text).toBe('a');
  expect([...editBytes(bytes, [{ start: 1, end: 1, text: 'b' }])]).toEqual([0xfe, 0xff, 0, 97, 0, 98, 7]);
});

test('an edit lands in its place and keeps every byte of invalid UTF-8', () => {
  const bytes = fc.array(fc.constantFrom(0x61, 0x80, 0x9f, 0xbd, 0xbf, 0xc3, 0xe2, 0xed, 0xef, 0xf0, 0xff), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(bytes, fc.nat(), (values, pick) => {
      const before = Buffer.from([0x61, ...values]);
      const { text } = decodeText(before);
      const characters = Array.from(text);
      const start = characters.slice(0, 1 + (pick % characters.length)).join('').length;
      const edits = [{ start, end: start, text: '|' }];
      const after = editBytes(before, edits);
      expect(decodeText(after).text).toBe(applyEdits(text, edits));
      expect([...after].filter((byte) => byte !== 0x7c)).toEqual([...before]);
    }),
    { numRuns: 2_000 },
  );
});

test.each([
  [
    [0, 2],
    [1, 3],
  ],
  [[2, 4]],
  [[2, 1]],
])('edits that do not fit are refused (%#)', (...ranges) => {
  const edits = ranges.map(([start, end]) => ({ start, end, text: '' }));
  expect(() => editBytes(Buffer.from('abc'), edits)).toThrow('the edits overlap or lie outside its text');
});
