import type { TestAnswers } from '../marks/test-answers';
import type { Preferences } from '../preferences';
import type { ReadOnlyDocuments } from '../read-only-documents';
import type { Server } from '../server';
import type { TestCoverage } from '../test-coverage';

export interface Services {
  readonly server: Server;
  readonly preferences: Preferences;
  readonly documents: ReadOnlyDocuments;
  readonly testCoverage: TestCoverage;
  readonly testAnswers: TestAnswers;
}

/** The arguments depend on where it was run from. An error that it throws is a sentence for the user. */
export type Command = (services: Services, ...given: unknown[]) => Promise<void> | void;

/** Whether an argument is an object with this field. */
export function has<Field extends string>(value: unknown, field: Field): value is Record<Field, unknown> {
  return typeof value === 'object' && value !== null && field in value;
}
