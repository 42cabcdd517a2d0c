import { applyEdits } from '../base/edit';
import { SourceText } from '../base/source-text';
import { latestMutantSet } from '../model/run';
import { ownTool } from '../model/trial';
import { addToTable, pairsOf, type ParsedConfig } from './edits';
import { configFile } from './keys';
import { parseToml } from '../languages/toml';

/** Keys and values for one table of `unproven.toml`, or for its top level, with the comment that explains them. */
export interface NewSettings {
  readonly table: string | null;
  readonly comment: string;
  readonly pairs: readonly (readonly [key: string, value: string])[];
}

export const excludeTests: NewSettings = {
  table: null,
  comment: 'Only product code is scored: test code would flatter the figures.',
  pairs: [['exclude_tests', 'true']],
};

export const failOnWeakening: NewSettings = {
  table: 'changed',
  comment: 'With --changed, a change that makes the gate easier fails unless it gives a reason.',
  pairs: [['weakening', '"fail"']],
};

export const ranElsewhere: NewSettings = {
  table: 'skips',
  comment: 'A conditional skip needs no review when its test passed in another CI job.',
  pairs: [['ran_elsewhere', 'true']],
};

/**
 * Pins the mutation tools and the set of our own mutants, since others would find survivors that the baseline lacks.
 */
export function mutantSources(ids: readonly string[]): NewSettings {
  const quoted = ids.map((id) => `"${id}"`).join(', ');
  const set = ids.includes(ownTool) ? [['set', String(latestMutantSet)] as const] : [];
  return {
    table: 'mutation',
    comment: 'Where the mutants come from, so that every machine makes the same ones.',
    pairs: [['tool', ids.length === 1 ? quoted : `[${quoted}]`], ...set],
  };
}

/** Whether a text, which must be valid TOML, gives any of these keys a value. */
export function isSet(text: string, { table, pairs }: NewSettings): boolean {
  const wanted = pairs.map(([key]) => [table ?? [], key].flat().join('.'));
  return pairsOf(parsed(text).program).some(({ path }) => wanted.includes(path.join('.')));
}

/** The text with the settings added. No other byte changes. */
export function withSettings(text: string, { table, comment, pairs }: NewSettings): string {
  const config = parsed(text);
  const { eol } = config.text;
  const lines = pairs.map(([key, value]) => `${key} = ${value}`);
  if (table !== null) return applyEdits(text, [addToTable(table, lines, config, comment)]);
  // Top-level keys must stand before the first table, and the start of the file always does.
  return [`# ${comment}`, ...lines, ...(text === '' ? [] : ['']), text].join(eol);
}

function parsed(source: string): ParsedConfig {
  const text = new SourceText(source);
  const result = parseToml(configFile, text);
  if ('problem' in result) throw new Error(`${configFile}: ${result.problem.message}`);
  return { text, program: result.program };
}
