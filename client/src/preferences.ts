import * as vscode from 'vscode';
import type { Kind, Settings, Severity } from '../../server/src/protocol';

export type GutterIcons = 'findings' | 'everywhere' | 'nowhere';

export interface Looks {
  readonly gutterIcons: GutterIcons;
  readonly endOfLineNotes: boolean;
  readonly reviewed: boolean;
}

/** Switches that are flipped often. They are kept by the editor, so that flipping one changes no file in git. */
interface Switches {
  readonly marks: boolean;
  readonly changedLinesOnly: boolean;
  /** The kinds that the view lists; null for all. */
  readonly viewKinds: readonly Kind[] | null;
  readonly hideBaselined: boolean;
}

const initialSwitches: Switches = { marks: true, changedLinesOnly: false, viewKinds: null, hideBaselined: false };

/** The user's settings and switches, and the workspace's trust. */
export class Preferences implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.changes.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('unproven')) this.changes.fire();
    }),
  );

  constructor(private readonly memory: vscode.Memento) {}

  get switches(): Switches {
    return { ...initialSwitches, ...this.memory.get<Partial<Switches>>('switches') };
  }

  async flip(change: Partial<Switches>): Promise<void> {
    await this.memory.update('switches', { ...this.switches, ...change });
    this.changes.fire();
  }

  get servesAgents(): boolean {
    return setting<boolean>('mcp.enabled');
  }

  get showsCodeLens(): boolean {
    return setting<boolean>('show.codeLens');
  }

  looks(): Looks {
    return {
      gutterIcons: setting<GutterIcons>('gutterIcons'),
      endOfLineNotes: setting<boolean>('show.endOfLineNotes'),
      reviewed: setting<boolean>('show.reviewed'),
    };
  }

  forServer(): Settings {
    return {
      enabled: this.switches.marks,
      show: {
        survivor: setting<boolean>('show.survivors'),
        'uncovered-mutant': setting<boolean>('show.unreachedMutants'),
        uncovered: setting<boolean>('show.uncoveredLines'),
        'partial-branch': setting<boolean>('show.partialBranches'),
        skip: setting<boolean>('show.skips'),
        ignored: setting<boolean>('show.ignoredCode'),
        'idle-test': setting<boolean>('show.idleTests'),
        covered: setting<boolean>('show.coveredLines'),
      },
      severity: {
        survivor: setting<Severity>('severity.survivors'),
        'uncovered-mutant': setting<Severity>('severity.unreachedMutants'),
        uncovered: setting<Severity>('severity.uncoveredLines'),
        'partial-branch': setting<Severity>('severity.partialBranches'),
        skip: setting<Severity>('severity.skips'),
        ignored: setting<Severity>('severity.ignoredCode'),
        'idle-test': setting<Severity>('severity.idleTests'),
      },
      maxProblems: setting<number>('maxProblems'),
      job: setting<string>('job') || null,
      changedSince: this.switches.changedLinesOnly ? setting<string>('changedLinesBase') : null,
      proveOnSave: setting<boolean>('proveOnSave') ? { base: setting<string>('changedLinesBase') } : null,
      trusted: vscode.workspace.isTrusted,
    };
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

/** The editor underlines a value of the wrong type but still hands it over, so the default stands in for it. */
function setting<T>(name: string): T {
  const configuration = vscode.workspace.getConfiguration('unproven');
  const value = configuration.get<T>(name);
  const fallback = configuration.inspect<T>(name)?.defaultValue;
  return (typeof value === typeof fallback ? value : fallback) as T;
}
