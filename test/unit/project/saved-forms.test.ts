import { cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { judged } from '../../support/cli';
import { scratch, scratchFixture } from '../../support/scratch';

const forms = {
  'a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 and CRLF': (text) => Buffer.from(`\ufeff${text.replace(/\r?\n/g, '\r\n')}`, 'utf16le'),
};
const lists = {
  'unproven.toml': '[floors]\n"." = 99\n',
  'skip-allowlist.toml':
    '[[skip]]\ncomponent = "n/a"\ntest = "*o*"\nreason = "Parked until the rule is settled."\nowner = "é"\nruns_for_real = "none"\n',
};
const cases = ['shop', 'go-queue', 'py-meter', 'rust-tariff', 'java-tolls', 'py-fines'].flatMap((name) =>
  Object.keys(forms).map((form) => [name, form]),
);

it.each(cases)(
  '%s is judged the same with every file saved with %s, in a folder with spaces and accents',
  async (name, form) => {
    const clean = scratchFixture(name, lists);
    const saved = join(scratch(), 'Mes données (copie)');
    cpSync(clean, saved, { recursive: true });
    const time = new Date(Date.now() - 600_000);
    for (const file of readdirSync(saved, { recursive: true }).map((entry) => join(saved, String(entry)))) {
      if (statSync(file).isFile()) writeFileSync(file, forms[form](readFileSync(file, 'utf8')));
      utimesSync(file, time, time);
    }
    const [expected, actual] = [await judged(clean), await judged(saved)];
    expect(expected.findings.length).toBeGreaterThan(5);
    const summary = ({ findings, coverage, mutation, statuses }) => ({
      findings: findings.map(({ id, state, outdated, file, line, column, message }) => [
        id,
        state,
        outdated,
        file,
        line,
        column,
        message,
      ]),
      coverage,
      mutation,
      statuses,
    });
    expect(summary(actual)).toEqual(summary(expected));
  },
);
