import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json';
import { clientCommands } from '../../server/src/protocol';

const root = join(import.meta.dirname, '../..');
const read = (file) => readFileSync(join(root, file), 'utf8');
const captures = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort(byText);
const byText = (a, b) => a.localeCompare(b);

const { contributes } = manifest;
const commands = contributes.commands.map(({ command }) => command).sort(byText);
const settings = contributes.configuration.properties;
const colours = contributes.colors.map(({ id }) => id).sort(byText);
const client = readdirSync(join(root, 'client/src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => read(join('client/src', file)))
  .join('\n');

describe('the manifest and the code', () => {
  it('have the same commands', () => {
    expect(captures(read('client/src/commands/registry.ts'), /'(unproven\.\w+)':/g)).toEqual(commands);
  });

  it('have every command that the server, a menu, a key or a link names', () => {
    const named = [
      ...clientCommands,
      ...captures(JSON.stringify(contributes), /(?:"command":"|[cC]ommand:)(unproven\.[\w.]+)/g),
      ...captures(client, /command: '(unproven\.[\w.]+)'/g),
    ];
    expect([...commands, ...contributes.views.unproven.map(({ id }) => `${id}.focus`)]).toEqual(
      expect.arrayContaining(named),
    );
  });

  it('have the same settings', () => {
    const used = captures(client, /setting<\w+>\('([\w.]+)'\)/g).map((name) => `unproven.${name}`);
    expect(used).toEqual(Object.keys(settings).sort(byText));
  });

  it('have the same colours', () => {
    const marks = ['icons', 'styles'].map((file) => read(`client/src/marks/${file}.ts`)).join('\n');
    expect(captures(marks, /'(unproven\.\w+)'/g)).toEqual(colours);
  });

  it('set every context key that a condition tests', () => {
    const conditions = captures(JSON.stringify(contributes), /"when":"([^"]+)"/g).join(' ');
    const keys = captures(conditions.replace(/view == unproven\.\w+/g, ''), /(unproven\.\w+)/g);
    expect(keys.length).toBeGreaterThan(0);
    expect(captures(client, /'(unproven\.\w+)'/g)).toEqual(expect.arrayContaining(keys));
  });

  it('name only files that exist', () => {
    const files = captures(JSON.stringify(manifest), /"(?:\.\/)?((?:media|docs|syntaxes)\/[^"]+)"/g);
    expect(files).toContain('media/icon.png');
    expect(files.filter((file) => !existsSync(join(root, file)))).toEqual([]);
  });
});

describe('docs/editor.md', () => {
  const table = (heading) =>
    read('docs/editor.md')
      .split(/^## /m)
      .find((section) => section.startsWith(heading))
      .split('\n')
      .filter((line) => line.startsWith('| '))
      .slice(1)
      .map((line) =>
        line
          .split('|')
          .slice(1, -1)
          .map((cell) => cell.trim().replace(/^`(.*)`$/, '$1')),
      );

  it('lists the commands of the palette, with their titles', () => {
    const hidden = contributes.menus.commandPalette.map(({ command }) => command);
    const visible = contributes.commands.filter(({ command }) => !hidden.includes(command));
    expect(table('Commands').map(([title, id]) => [id, title])).toEqual(
      visible.map(({ command, title }) => [command, title]),
    );
  });

  it('lists the settings, with their defaults', () => {
    expect(table('Settings').map(([name, value]) => [name, JSON.parse(value)])).toEqual(
      Object.entries(settings).map(([name, setting]) => [name, setting.default]),
    );
  });

  it('lists the colours', () => {
    expect(
      table('Colours')
        .map(([id]) => id)
        .sort(byText),
    ).toEqual(colours);
  });
});

describe('the colours of the marks', () => {
  const backgrounds = { dark: '#1f1f1f', light: '#ffffff', highContrast: '#000000', highContrastLight: '#ffffff' };
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
      const channel = Number.parseInt(colour.slice(1 + index * 2, 3 + index * 2), 16) / 255;
      return sum + weight * (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4);
    }, 0);

  it.each(Object.entries(backgrounds))(
    "reach WCAG's contrast of 3:1 for graphics in the %s theme",
    (theme, background) => {
      const faint = contributes.colors.filter(({ defaults }) => {
        const [a, b] = [defaults[theme], background].map((colour) => luminance(colour) + 0.05);
        return !(Math.max(a / b, b / a) >= 3);
      });
      expect(faint.map(({ id }) => id)).toEqual([]);
    },
  );
});
