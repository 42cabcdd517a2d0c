// One test file in each language, whose test skips under a condition that uses a definition above it.

export interface Parts {
  /** What the definition is set to. */
  flag: string;
  /** What is added to the condition with "or". */
  or: string | null;
  /** Whether the test has a second skip, which has no condition. */
  second: boolean;
  /** Whether the first skip has lost its condition. */
  always: boolean;
  /** Whether a neighbour has a copy of the first skip. */
  neighbour: boolean;
  /** Blank lines and a comment on top, which change nothing. */
  padding: number;
}

export const plain: Parts = { flag: 'WINDOWS', or: null, second: false, always: false, neighbour: false, padding: 0 };

const when = (wanted: boolean, text: string) => (wanted ? text : '');
const condition = ({ or }: Parts, word: string) => (or === null ? 'off' : `off ${word} ${or}`);

export const skippingTests: Record<string, (parts: Parts) => string> = {
  'test/a.test.ts': (parts) => {
    const skip = parts.always ? 'it.skip' : `it.skipIf(${condition(parts, '||')})`;
    return `${'// note\n\n'.repeat(parts.padding)}const off = ${parts.flag};
${skip}('pays', (ctx) => {${when(parts.second, ' ctx.skip();')} pay(); });
${parts.neighbour ? skip : 'it'}('ships', () => { ship(); });
`;
  },
  'tests/test_a.py': (parts) => {
    const skip = parts.always ? '@pytest.mark.skip\n' : `@pytest.mark.skipif(${condition(parts, 'or')}, reason="no")\n`;
    return `${'# note\n\n'.repeat(parts.padding)}import pytest
off = ${parts.flag}
${skip}def test_pays():
${when(parts.second, '    pytest.skip("later")\n')}    pay()
${when(parts.neighbour, skip)}def test_ships():
    ship()
`;
  },
  'a_test.go': (parts) => {
    const skip = parts.always ? '\tt.Skip("no")\n' : `\tif ${condition(parts, '||')} {\n\t\tt.Skip("no")\n\t}\n`;
    return `${'// note\n\n'.repeat(parts.padding)}package a
import "testing"
var off = ${parts.flag}
func TestPays(t *testing.T) {
${when(parts.second, '\tt.Skip("no")\n')}${skip}}
func TestShips(t *testing.T) {
${when(parts.neighbour, skip)}}
`;
  },
  'tests/a.rs': (parts) => {
    const predicate = `any(${parts.flag}${parts.or === null ? '' : `, ${parts.or}`})`;
    const skip = parts.always ? '#[ignore]\n' : `#[cfg_attr(${predicate}, ignore)]\n`;
    return `${'// note\n\n'.repeat(parts.padding)}#[test]
${skip}${when(parts.second, '#[ignore = "later"]\n')}fn pays() {}
#[test]
${when(parts.neighbour, skip)}fn ships() {}
`;
  },
  'src/test/java/ATest.java': (parts) => {
    const skip = `assumeFalse(${parts.always ? 'true' : condition(parts, '||')});`;
    return `${'// note\n\n'.repeat(parts.padding)}import static org.junit.jupiter.api.Assumptions.assumeFalse;
class ATest {
  static final boolean off = ${parts.flag};
  ${when(parts.second, '@Disabled ')}@Test void pays() { ${skip} }
  @Test void ships() { ${when(parts.neighbour, skip)} }
}
`;
  },
};
