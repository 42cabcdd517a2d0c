// One file that opens with no network. The sources are packed in parts, which the page unpacks only when they are shown.
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
// oxlint-disable-next-line import/default -- The suffix makes its text the default export.
import script from '../../../../page/src/main.ts?bundle';
import style from '../../../../page/src/page.css?raw';
import { pageIndex, pageLists, pageParts } from './html-data';
import type { Output } from './output';

export const html: Output = function* (verdict, context) {
  const { tiles, parts } = pageParts(verdict, context.files);
  const allowed = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  // A browser normalises line endings to LF before it checks the Content Security Policy's hash.
  const css = style.replaceAll('\r\n', '\n');
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(css)}; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Unproven</title>
<style>${css}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="index">${JSON.stringify(pageIndex(verdict, context, tiles)).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
  yield packed('lists', pageLists(verdict));
  for (const [number, part] of parts.entries()) yield packed(`part-${number}`, part());
  yield '</body>\n</html>\n';
};

function packed(id: string, value: unknown): string {
  return `<script type="text/plain" id="${id}">${gzipSync(JSON.stringify(value)).toString('base64')}</script>\n`;
}
