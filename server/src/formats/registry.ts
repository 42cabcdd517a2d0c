import { lcov } from './coverage/lcov';
import type { Format } from './format';
import { reportHtml } from './mutation/report-html';
import { reportSchema } from './mutation/report-schema';
import { junit } from './tests/junit';

/** The first format that recognises a report reads it. */
export const formats: readonly Format[] = [lcov, reportSchema, reportHtml, junit];
