import type { Location, Range as LspRange } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { FileResult } from '../analysis/file-analysis';
import { isWithin } from '../base/paths';
import type { Span } from '../base/source-text';
import type { Finding } from '../model/finding';
import { placeOf } from '../model/findings';
import type { FindingItem, FindingRef, Settings } from '../protocol';
import type { LiveProject } from '../workspace/watch/live-project';
import { defaultSettings } from './settings';

export interface Folder {
  readonly uri: string;
  readonly name: string;
  readonly live: LiveProject;
}

/** A file of one workspace folder's project. */
export interface Place {
  readonly folder: Folder;
  readonly file: string;
}

/** A file's findings as the editor is to show them. */
export interface FileView extends Place {
  readonly result: FileResult;
  /** With the notices, and without what the changed-lines toggle hides. */
  readonly findings: readonly Finding[];
}

/** What the server knows of one editor: its folders, open documents and settings. */
export class Session {
  readonly folders = new Map<string, Folder>();
  /** By absolute path, since editors spell one file's URI in different ways. */
  readonly documents = new Map<string, TextDocument>();
  settings: Settings = defaultSettings;
  /** The client runs our commands; any other gets edits instead. */
  richClient = false;
  /** The client understands edits that name a document's version. */
  takesDocumentChanges = false;

  /** The innermost folder that holds a document, or else one whose root does, as it may for a reviewed list. */
  placeOf(uri: string): Place | null {
    const places = this.placesOf(uri);
    const holding = places.filter(({ folder, file }) => isWithin(folder.live.project.root.scope, file));
    return holding.sort((a, b) => b.folder.uri.length - a.folder.uri.length)[0] ?? places[0] ?? null;
  }

  placesOf(uri: string): Place[] {
    const path = pathOf(uri);
    return [...this.folders.values()].flatMap((folder) => {
      const file = path === null ? null : folder.live.project.root.relative(path);
      return file === null ? [] : [{ folder, file }];
    });
  }

  async view(uri: string): Promise<FileView | null> {
    const place = this.settings.enabled ? this.placeOf(uri) : null;
    if (place === null) return null;
    const { folder, file } = place;
    const { project } = folder.live;
    const result = await (await folder.live.analysis()).file(file);
    if (result === null) return null;
    const own = isWithin(project.root.scope, file) ? [...result.findings, ...result.notices] : [];
    return { ...place, result, findings: await project.kept(own) };
  }

  /** A mutant's or a skip's finding as it is now, after any typing since it was shown. */
  async find({ folder: uri, id }: FindingRef): Promise<{ readonly folder: Folder; readonly finding: Finding } | null> {
    const folder = this.folders.get(uri);
    if (folder === undefined) return null;
    const { besidesLines, evidence } = await folder.live.settled();
    const hasId = (finding: Finding): boolean => (finding.mutant ?? finding.skip) !== undefined && finding.id === id;
    const finding = besidesLines.find(hasId) ?? evidence.notices.find(hasId);
    return finding === undefined ? null : { folder, finding };
  }

  documentOf({ folder, file }: Place): TextDocument | undefined {
    return this.documents.get(folder.live.project.root.absolute(file));
  }

  uriOf(place: Place): string {
    return this.documentOf(place)?.uri ?? URI.file(place.folder.live.project.root.absolute(place.file)).toString();
  }

  locationOf(folder: Folder, file: string, span: Span | null): Location {
    return { uri: this.uriOf({ folder, file }), range: lspRange(span) };
  }

  lineLocation(folder: Folder, file: string, line: number): Location {
    const text = folder.live.project.files.text(file);
    const start = text?.positionAt(text.trimmedLine(line).start) ?? { line, column: 1 };
    return this.locationOf(folder, file, { start, end: start });
  }

  itemOf(folder: Folder, finding: Finding): FindingItem {
    const { id, kind, state, outdated, message, file, span } = finding;
    const location = file === null ? null : this.locationOf(folder, file, span);
    return { folder: folder.uri, id, kind, state, outdated, message, location, place: placeOf(finding) };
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

export function spanOf({ start, end }: LspRange): Span {
  return {
    start: { line: start.line + 1, column: start.character + 1 },
    end: { line: end.line + 1, column: end.character + 1 },
  };
}
