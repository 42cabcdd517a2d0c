import { describe, expect, it } from 'vitest';
import { checkConstructs, functionNames } from './support';

describe('the shell scan', () => {
  it.each<[string, ...string[]]>([
    [
      'if [ -z "$DB" ]; then\n  echo "skipping: no db" >&2\nfi',
      'print-skip? echo "skipping: no db" |  | skipping: no db',
    ],
    ['n=$((1 << bits))\necho skipping', 'print-skip echo skipping |  | skipping'],
    ['which docker || { echo Skipping it; exit 0; }', 'print-skip? echo Skipping it |  | Skipping it'],
    [`if a; then b; fi\nprintf 'SKIP\\n'`, `print-skip printf 'SKIP\\n' |  | SKIP\\n`],
    ['need() {\n  echo -e "skipping $1"\n}', 'print-skip? echo -e "skipping $1" | need | skipping $1'],
  ])('finds %s', (source, ...expected) => checkConstructs('scripts/smoke-test.sh', source, expected));

  it.each([
    '# echo skipping',
    'grep "echo skipping" log',
    'cat <<EOF\necho skipping\nEOF\n',
    'echo "use --skip-build"',
  ])('finds nothing in %s', (source) => checkConstructs('test.sh', source, []));

  it('counts a script that is no check only where it gives up with success', async () => {
    await checkConstructs('install.sh', 'echo "present, skipping"\nmake', []);
    await checkConstructs('run.sh', 'echo skipping >&2\nexit 0', ['print-skip echo skipping |  | skipping']);
  });

  it('lists functions', async () => {
    expect(await functionNames('a.sh', 'a() { echo ${x}; }\nfunction b {\n  { c; }\n}')).toEqual(['a', 'b']);
  });
});
