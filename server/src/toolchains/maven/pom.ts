import { SaxesParser } from 'saxes';
import type { Range } from '../../base/source-text';
import type { Package } from '../package';

/** An element of a POM, with the offsets of its tags. */
export interface PomElement extends Range {
  readonly name: string;
  readonly text: string;
  readonly children: readonly PomElement[];
}

type OpenElement = PomElement & { end: number; text: string; children: PomElement[] };

/** The document as an element. What is malformed is read as far as it goes, since Maven will report it. */
export function parsePom(xml: string): PomElement {
  const element = (name: string, start: number): OpenElement => ({ name, start, end: start, text: '', children: [] });
  const document = element('', 0);
  const open = [document];
  const parser = new SaxesParser();
  const addText = (text: string): void => {
    (open.at(-1) ?? document).text += text.trim();
  };
  parser.on('error', () => {});
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name }) => {
    const child = element(name, xml.lastIndexOf('<', parser.position - 1));
    open.at(-1)?.children.push(child);
    open.push(child);
  });
  parser.on('closetag', () => {
    (open.pop() ?? document).end = parser.position;
  });
  parser.write(xml);
  return document;
}

export function pomFilesOf(home: Package): string[] {
  return home.files.filter((file) => /(?:^|\/)pom\.xml$/.test(file));
}

/** Every POM of the build. */
export function pomsOf(home: Package): PomElement[] {
  return pomFilesOf(home).map((file) => parsePom(home.read(file)));
}

/** The elements with this name at any depth, except inside one called `notIn`. */
export function elementsIn(parents: readonly PomElement[], name: string, notIn?: string): PomElement[] {
  const children = parents.flatMap((parent) => parent.children).filter((child) => child.name !== notIn);
  return children.flatMap((child) => (child.name === name ? [child] : elementsIn([child], name, notIn)));
}

export function pluginsIn(poms: readonly PomElement[], artifact: string): PomElement[] {
  return elementsIn(poms, 'plugin').filter(({ children }) =>
    children.some(({ name, text }) => name === 'artifactId' && text === artifact),
  );
}
