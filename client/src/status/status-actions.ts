export interface StatusAction {
  readonly title: string;
  readonly icon: string;
  readonly command: string;
  readonly inTooltip: boolean;
}

/** What the status item offers when it is clicked. Its tooltip links to the commonest. */
export function statusActions(now: { readonly marks: boolean; readonly changedLinesOnly: boolean }): StatusAction[] {
  return [
    { title: 'Show findings', icon: 'list-tree', command: 'unproven.findings.focus', inTooltip: true },
    {
      title: now.changedLinesOnly ? 'Show all lines' : 'Show changed lines only',
      icon: 'git-compare',
      command: 'unproven.toggleChangedLines',
      inTooltip: true,
    },
    {
      title: now.marks ? 'Hide marks' : 'Show marks',
      icon: now.marks ? 'eye-closed' : 'eye',
      command: 'unproven.toggleMarks',
      inTooltip: true,
    },
    { title: 'Reload reports', icon: 'refresh', command: 'unproven.reload', inTooltip: false },
    { title: 'Run doctor', icon: 'pulse', command: 'unproven.doctor', inTooltip: true },
    { title: 'Show log', icon: 'output', command: 'unproven.showLog', inTooltip: false },
  ];
}
