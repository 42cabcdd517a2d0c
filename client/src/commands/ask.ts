import * as vscode from 'vscode';
import { isRealReason, minimumReasonLength } from '../../../server/src/protocol';
import { count, plainText } from '../plain-text';

interface Question {
  readonly title: string;
  readonly prompt: string;
  readonly value?: string;
  readonly placeHolder?: string;
}

/** Undefined when the user presses Escape. */
export function askReason(question: Question): Promise<string | undefined> {
  return ask(question, (answer) =>
    isRealReason(answer)
      ? undefined
      : `Give a reason of at least ${minimumReasonLength} characters that a reviewer can check.`,
  );
}

/** Undefined when the user presses Escape. */
export function askRequired(question: Question, complaint: string): Promise<string | undefined> {
  return ask(question, (answer) => (answer.trim() === '' ? complaint : undefined));
}

/** Ends a question, so that nobody excuses more than they meant to. */
export function othersAffected(amount: number, noun: string): string {
  if (amount === 0) return `No other ${noun} is affected.`;
  return `${count(amount, `other ${noun}`)} ${amount === 1 ? 'is' : 'are'} affected too.`;
}

/** The complaint waits for Enter: an error from the first keystroke on would hide the question. */
function ask(question: Question, complaintAbout: (answer: string) => string | undefined): Promise<string | undefined> {
  const box = vscode.window.createInputBox();
  box.title = plainText(question.title);
  box.prompt = plainText(question.prompt);
  box.placeholder = question.placeHolder;
  box.value = question.value ?? '';
  // The user may well click into the code to check something before answering.
  box.ignoreFocusOut = true;
  return new Promise((resolve) => {
    box.onDidChangeValue((answer) => {
      if (box.validationMessage) box.validationMessage = complaintAbout(answer);
    });
    box.onDidAccept(() => {
      box.validationMessage = complaintAbout(box.value);
      if (box.validationMessage) return;
      resolve(box.value.trim());
      box.hide();
    });
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    box.show();
  });
}
