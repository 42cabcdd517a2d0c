import { basename, dirname } from 'node:path';
import type { Location, Position as LspPosition, Range as LspRange } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { isWithin } from '../base/paths';
import type { Position, Span } from '../base/source-text';
import type { Finding } from '../model/finding';
import { placeOf } from '../model/findings';
import type { FileView } from '../present/file-view';
import type { FindingItem, FindingRef, RefusedRequest, Settings } from '../protocol';
import { findingsById, type Judged } from '../service/judged';
import type { LiveFolder } from '../service/live-folder';
import { defaultSettings } from './settings';

export interface Folder {
  readonly uri: string;
  readonly name: string;
  readonly live: LiveFolder;
}

/** A file of one workspace folder's project. */
export interface FileInFolder {
  readonly folder: Folder;
  readonly file: string;
}

export const findingIsGone: RefusedRequest = {
  refused: 'This finding is gone: the reports or the code have changed since it was shown.',
};

/** What the server knows of one editor: its folders, open documents and settings. */
export class Session {
  readonly folders = new Map<string, Folder>();
  /** By absolute path, since editors spell one file's URI in different ways. */
  readonly documents = new Map<string, TextDocument>();
  settings: Settings = defaultSettings;
  /** The client implements our commands. Any other client gets code actions with plain edits. */
  richClient = false;
  /** The client understands edits that name a document's version. */
  takesDocumentChanges = false;

  /** The innermost workspace folder that contains a document, or else one whose project root does, as for a shared allow-list. */
  placeOf(uri: string): FileInFolder | null {
    const places = this.placesOf(uri);
    const holding = places.filter(({ folder, file }) => isWithin(folder.live.root.scope, file));
    return holding.sort((a, b) => b.folder.uri.length - a.folder.uri.length)[0] ?? places[0] ?? null;
  }

  placesOf(uri: string): FileInFolder[] {
    const path = pathOf(uri);
    return [...this.folders.values()].flatMap((folder) => {
      const file = path === null ? null : folder.live.root.relative(path);
      return file === null ? [] : [{ folder, file }];
    });
  }

  async view(uri: string): Promise<(FileInFolder & FileView) | null> {
    const place = this.settings.enabled ? this.placeOf(uri) : null;
    const view = (await place?.folder.live.view(place.file)) ?? null;
    return place === null || view === null ? null : { ...place, ...view };
  }

  /** Runs a use case on findings of one folder as they are now, after any typing since they were shown. */
  async withFindings<Result>(
    refs: readonly FindingRef[],
    use: (judged: Judged, findings: [Finding, ...Finding[]], folder: Folder) => Result | Promise<Result>,
  ): Promise<Result | RefusedRequest> {
    const folder = this.folders.get(refs[0]?.folder ?? '');
    if (folder === undefined) return findingIsGone;
    if (refs.some((ref) => ref.folder !== folder.uri))
      return { refused: 'Choose the findings of one workspace folder at a time.' };
    const judged = await folder.live.judge();
    const found = findingsById(
      judged,
      refs.map(({ id }) => id),
    );
    return 'refused' in found ? findingIsGone : await use(judged, found as [Finding, ...Finding[]], folder);
  }

  /** A folder's name, with its parent's where another folder has the same. */
  nameOf(folder: Folder): string {
    const hasNamesake = [...this.folders.values()].some((other) => other !== folder && other.name === folder.name);
    const { root } = folder.live;
    return hasNamesake ? `${basename(dirname(root.absolute(root.scope)))}/${folder.name}` : folder.name;
  }

  /** Prefixes a message with the folder's name if several folders are open, since two may have the same file names. */
  inFolder(folder: Folder, words: string): string {
    return this.folders.size > 1 ? `${this.nameOf(folder)}: ${words}` : words;
  }

  /** Appends "in FOLDER" to a name if several folders are open. */
  withFolder(folder: Folder, name: string): string {
    return this.folders.size > 1 ? `${name} in ${this.nameOf(folder)}` : name;
  }

  documentOf({ folder, file }: FileInFolder): TextDocument | undefined {
    return this.documents.get(folder.live.root.absolute(file));
  }

  uriOf(place: FileInFolder): string {
    return this.documentOf(place)?.uri ?? URI.file(place.folder.live.root.absolute(place.file)).toString();
  }

  locationOf(folder: Folder, file: string, span: Span | null): Location {
    return { uri: this.uriOf({ folder, file }), range: lspRange(span) };
  }

  lineLocation(folder: Folder, file: string, line: number): Location {
    const text = folder.live.files.text(file);
    const start = text?.positionAt(text.trimmedLine(line).start) ?? { line, column: 1 };
    return this.locationOf(folder, file, { start, end: start });
  }

  itemOf(folder: Folder, finding: Finding): FindingItem {
    const { id, kind, state, outdated, baselined, message, file, span } = finding;
    const location = file === null ? null : this.locationOf(folder, file, span);
    const place = this.inFolder(folder, placeOf(finding));
    return { folder: folder.uri, id, kind, state, outdated, baselined, message, location, place };
  }
}

/** Null for a document that is not a file. */
export function pathOf(uri: string): string | null {
  return uri.startsWith('file:') ? URI.parse(uri).fsPath : null;
}

export function lspRange(span: Span | null): LspRange {
  if (span === null) return { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const { start, end } = span;
  return {
    start: { line: start.line - 1, character: start.column - 1 },
    end: { line: end.line - 1, character: end.column - 1 },
  };
}

export function positionOf({ line, character }: LspPosition): Position {
  return { line: line + 1, column: character + 1 };
}
