import { expect, it } from 'vitest';
import { withDefaults } from '../../../server/src/lsp/settings';

it('a mistyped severity leaves the default in force', () => {
  const { severity } = withDefaults({ severity: { survivor: 'warn', skip: 'hint' } } as never);
  expect(severity).toMatchObject({ survivor: 'warning', skip: 'hint' });
});
