import fc from 'fast-check';

const traps = [
  ['*/', '*\\/', '/*', '//', '*', '\\', '`', '${x}', '}', '"', "'", "'''", ':', ',', '--', '#', ']', ' '],
  ['\n', '\r\n', '\r', '\u2028', '\u2029', '\u0085', '\u0000', '\ud800', '😀', '@__PURE__', '#\\__PURE__', '@jsx h'],
  ['Stryker restore all', 'block', 'start', 'end', 'no mutate', '# pragma: no cover', 'code: ', 'type: ignore', 'noqa'],
].flat();

/** Text that is not blank, and is full of what might end a comment or mean something in one. */
export const anyReason = fc
  .array(fc.oneof(fc.constantFrom(...traps), fc.constantFrom(...traps), fc.string({ unit: 'binary' }), fc.string()), {
    minLength: 1,
  })
  .map((parts) => parts.join(''))
  .filter((reason) => /[^\s\p{Cc}]/u.test(reason));
