import { baseName } from '../base/paths';
import { excerpt } from '../base/words';
import { type ReadResult, ReportError, type ReportSource } from './format';
import { dropped, parseOrUndefined, readJson } from './input/json';
import { isObject } from './input/shape';
import { readXml, rootElement } from './input/xml';
import { formats } from './registry';
import { unreadTestReport } from './tests/unread-formats';

/**
 * Decides whether a file that no format recognises is unrelated or a damaged report. Passing over a damaged report
 * would let the gate pass, so a file that might be one is unreadable.
 */
export async function judgeUnrecognised(source: ReportSource, head: string, whole: boolean): Promise<ReadResult> {
  const name = baseName(source.path);
  const promised = formats.find((format) => format.names?.test(name)) ?? null;
  const unreadable = (message: string): ReadResult => ({ status: 'unreadable', format: promised, message });
  const text = head.trim();
  if (text === '')
    return promised || !/\.(?:log|txt)$/.test(name) ? unreadable('it is empty') : other('it is an empty log');
  const unread = promised === null ? unreadTestReport(text, source) : null;
  if (unread !== null) return unread;
  const lookalike = knownLookalike(text);
  if (lookalike !== null) return other(lookalike);

  const hasUsualName = /\.(?:xml|json)$/.test(name) && formats.some((format) => format.foundAs?.test(name));
  const mayBeReport = promised !== null || hasUsualName;
  const isMarkup = text.startsWith('<');
  const isJson = /^(?:\{|\[\s*(?:[[{"\]]|$))/.test(text);
  const isPage = /^html$/i.test(rootElement(text)?.name ?? '') || /^<!doctype html/i.test(text);
  // Syntax is checked only in a likely report or a small file. A report truncated after its first 64 KiB would have
  // been recognised.
  const isChecked = (mayBeReport || whole) && !isPage && (isMarkup || isJson);
  const fault = isChecked ? await syntaxFault(source, text, isMarkup, whole) : null;
  if (fault !== null && (mayBeReport || fault.endsWith('cut short'))) return unreadable(fault);

  const start = `"${excerpt(text.slice(0, 200).replace(/[\x00-\x08\x0e-\x1f]/g, '\ufffd'), 40)}"`;
  if (promised) return unreadable(`line 1: it starts with ${start}, which is not the ${promised.id} format`);
  if (mayBeReport && !isChecked) return unreadable(`line 1: it starts with ${start}, which is no report format`);
  if (mayBeReport && /^(?:\{\s*\}|\[\s*\])$/.test(text)) return unreadable(`line 1: it holds nothing but ${start}`);
  return other('it is in no format that Unproven reads');
}

function other(message: string): ReadResult {
  return { status: 'other', message };
}

function knownLookalike(text: string): string | null {
  if (/^(?:component|project|module)$/.test(rootElement(text)?.name ?? '')) return 'it holds build or IDE settings';
  if (/^\S+\.go:\d+:\s+\S+\s+[\d.]+%/.test(text)) return 'it is the table of `go tool cover -func`, not the profile';
  const value = parseOrUndefined(text);
  if (!isObject(value)) return null;
  if ('label' in value && 'message' in value) return 'it is a badge';
  if (isObject(value.total) && 'lines' in value.total) return 'it is a coverage summary, which has no lines';
  const values = Object.entries(value).flatMap(([key, member]) =>
    /^(?:files|schemaVersion)$/.test(key) ? [null] : [member],
  );
  const isManifest = values.length > 0 && values.every((member) => typeof member === 'number');
  return isManifest ? 'it is a manifest of figures' : null;
}

async function syntaxFault(
  source: ReportSource,
  text: string,
  isMarkup: boolean,
  whole: boolean,
): Promise<string | null> {
  try {
    if (isMarkup) return await readXml(source, { open: () => false, close: () => undefined });
    const lines = text.split('\n').slice(0, whole ? undefined : -1);
    const isJsonLines =
      lines.length > 1 && lines.every((line) => line.trim() === '' || parseOrUndefined(line) !== undefined);
    if (!isJsonLines) await readJson(source, dropped);
    return null;
  } catch (error) {
    if (error instanceof ReportError) return error.message;
    throw error;
  }
}
