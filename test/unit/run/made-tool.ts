import { scratch } from '../../support/scratch';

export const source = 'export function fee(total) {\n  if (total > 50) return 0;\n  return 5;\n}\n';

/** Made by hand, like the tool below. Line 3 of the source is missed. */
export const lcov = 'SF:src/fee.js\nDA:2,1\nDA:3,0\nLF:2\nLH:1\nend_of_record\n';
export const junit = (inside = '') =>
  `<testsuite name="s" tests="1"><testcase classname="test/fee.test.js" name="is free">${inside}</testcase></testsuite>\n`;

/** A command that writes these files and ends with this status. */
export function writing(files: Record<string, string>, status = 0) {
  const code = `for (const [file, text] of Object.entries(${JSON.stringify(files)})) {
    require('fs').mkdirSync(require('path').dirname(file), { recursive: true });
    require('fs').writeFileSync(file, text);
  }
  process.exit(${status});`;
  return [process.execPath, '-e', code];
}

export function project(files: Record<string, string> = {}) {
  return scratch({ 'src/fee.js': source, 'test/fee.test.js': "test('is free', () => {});\n", ...files });
}
