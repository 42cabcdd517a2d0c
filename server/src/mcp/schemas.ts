import { findingKinds } from '../model/kinds';
import { z } from './sdk';

export const changed = z
  .string()
  .min(1)
  .optional()
  .describe(
    'A git ref such as HEAD or origin/main. Keeps to the lines changed since the merge base with it, committed or not.',
  );

export const targets = z
  .array(z.string().min(1))
  .default([])
  .describe('Ids of findings, and files or folders relative to the project.');
export const kinds = z.array(z.enum(findingKinds)).default([]).describe('Keep only findings of these kinds.');
export const offset = z.int().min(0).default(0).describe('The `nextOffset` of the page before.');
export const nextOffset = z.int().optional().describe('Left out on the last page.');

/** The fields that every finding has. The others are those of `unproven check --format json`. */
export const finding = z.looseObject({
  id: z.string(),
  kind: z.enum(findingKinds),
  file: z.string().nullable(),
  line: z.int().nullable(),
  message: z.string(),
  fails: z.boolean(),
  outdated: z.boolean(),
  baselined: z.boolean(),
  old: z.boolean(),
});
