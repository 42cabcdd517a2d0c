import { github } from './github';
import { html } from './html';
import { json } from './json';
import { markdown } from './markdown';
import type { Output } from './output';
import { sarif } from './sarif';
import { text } from './text';

export const outputs = { text, json, markdown, sarif, github, html } satisfies Record<string, Output>;
