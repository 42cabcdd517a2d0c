import { SaxesParser } from 'saxes';
import { ReportError, type ReportSource } from '../format';
import { limits, nestedTooDeep, pieceTooLong } from '../limits';
import { placed } from './lines';
import { wrongShape } from './shape';
import { withoutControls } from './terminal';
import { textChunks } from './utf8';

/** The values are slices of a large chunk. Pass one through `detached` before storing it, or the chunk stays in memory. */
export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlVisitor {
  /** The document quotes what programs printed, so it may hold control characters, which are dropped. */
  readonly holdsOutput?: boolean;
  /** Returns true to be given the element's text when it closes. */
  open(name: string, attributes: Attributes): boolean;
  close(name: string, text: string): void;
}

/**
 * Streams a document through the visitor. No DTD is fetched and no entity of the document's own is expanded.
 * Returns null for a whole document, and the place and cause for one that was cut short; throws for any other fault.
 */
export async function readXml(source: ReportSource, visitor: XmlVisitor): Promise<string | null> {
  const parser = new SaxesParser();
  let depth = 0;
  let events = 0;
  let textDepth = 0;
  let text = '';
  const onText = (piece: string): void => {
    if (textDepth > 0) text += piece;
    if (text.length > limits.pieceBytes) throw pieceTooLong('the text of an element');
  };
  parser.on('cdata', onText);
  parser.on('opentag', (tag) => {
    events++;
    if (++depth > limits.nesting) throw new ReportError(nestedTooDeep);
    if (!visitor.open(tag.name, tag.attributes) || textDepth > 0) return;
    textDepth = depth;
    // Without a handler the parser does not gather the space between tags.
    parser.on('text', onText);
  });
  parser.on('closetag', (tag) => {
    if (depth-- !== textDepth) return visitor.close(tag.name, '');
    visitor.close(tag.name, text);
    textDepth = 0;
    text = '';
    parser.off('text');
  });
  parser.on('error', (error) => {
    // Test runners write a colour code in captured output as `&#27;`, which XML 1.0 forbids.
    if (visitor.holdsOutput && error.message.endsWith('malformed character entity.')) return;
    throw new ReportError(`the XML is garbled (${error.message.replace(/^\d+:\d+: |\.$/g, '').slice(0, 80)})`);
  });

  try {
    let started = false;
    let carried = '';
    let quiet = 0;
    for await (const chunk of textChunks(source)) {
      const piece: string = started ? carried + chunk : chunk.trimStart();
      started ||= piece !== '';
      // A colour code that is cut by the end of the chunk is carried over to the next chunk.
      carried = (visitor.holdsOutput && /\x1b(?:\[[\d;]*|\()?$/.exec(piece.slice(-24))?.[0]) || '';
      const before = events;
      parser.write(visitor.holdsOutput ? withoutControls(piece.slice(0, piece.length - carried.length)) : piece);
      quiet = events === before ? quiet + piece.length : 0;
      if (quiet > limits.pieceBytes) throw pieceTooLong('a tag or its text');
    }
    if (depth > 0 || events === 0) {
      return `line ${parser.line}: the XML ends before it is complete, so the report was cut short`;
    }
    parser.close();
    return null;
  } catch (error) {
    throw placed(error, `line ${parser.line}, column ${parser.column}`);
  }
}

/** The name of the root element and the text of its start tag, as far as `head` has them. */
export function rootElement(head: string): { name: string; tag: string } | null {
  const markup = /\s*<(?:(\?)|(!--)|(!)|([\w:.-]+)[^>]*)/y;
  for (let match = markup.exec(head); match; match = markup.exec(head)) {
    const [tag, instruction, comment, , name] = match;
    if (name !== undefined) return { name, tag };
    const from = markup.lastIndex;
    const hasSubset = /^[^>]*\[/.test(head.slice(from, from + 500));
    const closing = instruction ? '?>' : comment ? '-->' : hasSubset ? ']>' : '>';
    const end = head.indexOf(closing, from);
    if (end < 0) return null;
    markup.lastIndex = end + closing.length;
  }
  return null;
}

/** An attribute that holds a count. Some tools write large ones with an exponent. */
export function countAttribute(text: string | undefined, name: string): number {
  // A million lines have two of these each, and the loop is several times quicker than `Number`.
  let value = text ? 0 : Number.NaN;
  for (let at = 0; text && at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    value = digit >= 0 && digit <= 9 ? value * 10 + digit : Number.NaN;
  }
  if (Number.isNaN(value) && text?.trim()) value = Number(text);
  if (Number.isInteger(value) && value >= 0) return value;
  throw wrongShape(text, `the attribute \`${name}\``, 'a whole number');
}
