import * as vscode from 'vscode';
import { type MarkIcons, markColours } from './icons';
import type { Group, Look } from './layout';

/** Kinds differ in their line as well as in colour, for those who cannot tell the colours apart. */
const strokes: Readonly<Record<Look, { readonly style: string; readonly bar: number }>> = {
  survivor: { style: 'solid', bar: 0 },
  skip: { style: 'dashed', bar: 0 },
  fault: { style: 'dotted', bar: 0 },
  baselined: { style: 'dotted', bar: 0 },
  reviewed: { style: 'dotted', bar: 0 },
  'uncovered-mutant': { style: 'none', bar: 0 },
  uncovered: { style: 'solid', bar: 3 },
  'partial-branch': { style: 'dashed', bar: 2 },
  ignored: { style: 'dotted', bar: 0 },
  'idle-test': { style: 'dotted', bar: 0 },
  covered: { style: 'solid', bar: 1 },
};

export function styleOf({ kind, shape, outdated }: Group, icons: MarkIcons): vscode.DecorationRenderOptions {
  const colour = new vscode.ThemeColor(outdated ? 'unproven.outdated' : markColours[kind]);
  const { style, bar } = strokes[kind];
  const needsWork = !['covered', 'fault', 'baselined', 'reviewed', 'ignored', 'idle-test'].includes(kind);
  const common: vscode.DecorationRenderOptions = {
    // Text typed at either end is new code, of which no report knows anything.
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    ...(needsWork && { overviewRulerColor: colour, overviewRulerLane: vscode.OverviewRulerLane.Left }),
  };
  switch (shape) {
    case 'icon':
      return { ...common, gutterIconPath: icons.uri(kind, outdated), gutterIconSize: 'auto' };
    case 'bar':
      return { ...common, isWholeLine: true, borderColor: colour, borderStyle: style, borderWidth: `0 0 0 ${bar}px` };
    case 'frame':
      return { ...common, borderColor: colour, borderStyle: style, borderWidth: '1px', borderRadius: '2px' };
    case 'ruler':
      return common;
  }
}

export const noteStyle: vscode.DecorationRenderOptions = {
  rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
  after: { color: new vscode.ThemeColor('unproven.note'), fontStyle: 'italic', margin: '0 0 0 3ch' },
};
