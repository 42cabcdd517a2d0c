import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plainText } from '../../../client/src/plain-text';

it('leaves no link or icon in any text, and changes nothing that can be seen', () => {
  const pieces = fc.constantFrom('[', ']', '(', ')', '$', '\\', 'command:x', '$(bug)', '](', ' ');
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const shown = plainText(parts.join(''));
      expect(shown).not.toMatch(/\]\(|\$\(/);
      expect(shown.replaceAll('\u2060', '')).toBe(parts.join(''));
    }),
  );
});
