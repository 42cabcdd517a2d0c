import * as vscode from 'vscode';
import type { Look } from './layout';

/** The contributed theme colour of each kind of mark. */
export const markColours: Readonly<Record<Look, string>> = {
  survivor: 'unproven.survivor',
  'uncovered-mutant': 'unproven.uncovered',
  uncovered: 'unproven.uncovered',
  'partial-branch': 'unproven.partialBranch',
  skip: 'unproven.skip',
  ignored: 'unproven.reviewed',
  'idle-test': 'unproven.reviewed',
  covered: 'unproven.covered',
  fault: 'unproven.covered',
  baselined: 'unproven.reviewed',
  reviewed: 'unproven.reviewed',
};

interface ContributedColour {
  readonly id: string;
  readonly defaults: Readonly<Record<string, string>>;
}

const themeNames: Readonly<Record<vscode.ColorThemeKind, string>> = {
  [vscode.ColorThemeKind.Light]: 'light',
  [vscode.ColorThemeKind.Dark]: 'dark',
  [vscode.ColorThemeKind.HighContrast]: 'highContrast',
  [vscode.ColorThemeKind.HighContrastLight]: 'highContrastLight',
};

/**
 * The drawings in `media/marks`, in the colours of the moment. The editor shows an icon as an image, which no theme
 * colour reaches, so each drawing uses `currentColor` and gets its colour here.
 */
export class MarkIcons implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    vscode.window.onDidChangeActiveColorTheme(() => this.changes.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('workbench.colorCustomizations')) this.changes.fire();
    }),
  );

  private constructor(
    private readonly drawings: ReadonlyMap<string, string>,
    private readonly colours: readonly ContributedColour[],
  ) {}

  static async load(extension: vscode.Extension<unknown>): Promise<MarkIcons> {
    const drawings = await Promise.all(
      Object.keys(markColours).map(async (kind) => {
        const file = vscode.Uri.joinPath(extension.extensionUri, 'media', 'marks', `${kind}.svg`);
        return [kind, Buffer.from(await vscode.workspace.fs.readFile(file)).toString()] as const;
      }),
    );
    const manifest = extension.packageJSON as { contributes: { colors: ContributedColour[] } };
    return new MarkIcons(new Map(drawings), manifest.contributes.colors);
  }

  uri(kind: Look, outdated: boolean): vscode.Uri {
    const colour = this.colour(outdated ? 'unproven.outdated' : markColours[kind]);
    const drawing = (this.drawings.get(kind) ?? '').replace(
      '<svg ',
      `<svg color="${colour}" ${outdated ? 'opacity="0.75" ' : ''}`,
    );
    return vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(drawing).toString('base64')}`);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private colour(id: string): string | undefined {
    const custom = vscode.workspace.getConfiguration('workbench').get<Record<string, unknown>>('colorCustomizations');
    const chosen = custom?.[id];
    if (typeof chosen === 'string' && /^#[0-9a-f]{3,8}$/i.test(chosen)) return chosen;
    return this.colours.find((colour) => colour.id === id)?.defaults[themeNames[vscode.window.activeColorTheme.kind]];
  }
}
