import * as vscode from 'vscode';

/** For text that says how old a report is. It ticks once a minute, and only while someone is using the window. */
export function onMinuteInUse(listener: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const follow = ({ active }: vscode.WindowState): void => {
    clearInterval(timer);
    if (active) timer = setInterval(listener, 60_000);
  };
  follow(vscode.window.state);
  return vscode.Disposable.from(
    { dispose: () => clearInterval(timer) },
    vscode.window.onDidChangeWindowState((state) => {
      follow(state);
      if (state.active) listener();
    }),
  );
}
