import * as vscode from 'vscode';
import type { RefusedRequest } from '../../server/src/protocol';
import { plainText } from './plain-text';

export async function inform<T extends string>(message: string, ...buttons: T[]): Promise<T | undefined> {
  return await vscode.window.showInformationMessage(plainText(message), ...buttons);
}

export async function warn<T extends string>(message: string, ...buttons: T[]): Promise<T | undefined> {
  return await vscode.window.showWarningMessage(plainText(message), ...buttons);
}

/** Confirms in the status bar what the user can already see, so that a long session leaves no pile of pop-ups. */
export function mention(message: string): void {
  vscode.window.setStatusBarMessage(plainText(message), 6000);
}

/** The answer, unless the server refused. Its sentence is then thrown, and the command shows it. */
export function unlessRefused<T extends object>(answer: T | RefusedRequest): T {
  if ('refused' in answer) throw new Error(answer.refused);
  return answer;
}
