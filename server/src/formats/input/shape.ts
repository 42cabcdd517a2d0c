import { excerpt } from '../../base/words';
import { ReportError } from '../format';
import { checkedLine } from '../limits';

// Checks on parsed JSON. `what` names the value in the error: "`mutants` of src/a.ts".

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown, what: string): JsonObject {
  if (isObject(value)) return value;
  throw wrongShape(value, what, 'an object');
}

export function arrayOf(value: unknown, what: string): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw wrongShape(value, what, 'a list');
}

export function stringOf(value: unknown, what: string): string {
  if (typeof value === 'string') return value;
  throw wrongShape(value, what, 'text');
}

export function countOf(value: unknown, what: string): number {
  if (Number.isInteger(value) && (value as number) >= 0) return value as number;
  throw wrongShape(value, what, 'a whole number');
}

export function lineOf(value: unknown, what: string): number {
  return checkedLine(countOf(value, what));
}

/** Looks up one of a tool's fixed words, such as a status. */
export function wordOf<Meaning>(value: unknown, what: string, words: ReadonlyMap<unknown, Meaning>): Meaning {
  const meaning = words.get(value);
  if (meaning !== undefined) return meaning;
  throw wrongShape(value, what, `one of ${[...words.keys()].join(', ')}`);
}

/** For a value that only adds detail: anything but text with something in it counts as absent. */
export function optionalString(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}

export function optionalObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function optionalObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function optionalLine(value: unknown): number | null {
  return Number.isInteger(value) && (value as number) > 0 ? checkedLine(value as number) : null;
}

export function wrongShape(value: unknown, what: string, expected: string): ReportError {
  // A key such as `toString` finds an inherited function where the report has nothing.
  if (value === undefined || typeof value === 'function') return new ReportError(`${what} is missing`);
  const found = Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : excerpt(JSON.stringify(value), 30);
  return new ReportError(`${what} is ${found}, not ${expected}`);
}
