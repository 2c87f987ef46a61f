// VS Code drops the version from a code action's edit, and would apply it to whatever the text has become.
import * as vscode from "vscode";
import type { CodeActionMiddleware } from "vscode-languageclient/node";

interface Held {
  document: vscode.TextDocument;
  version: number;
  edit: vscode.WorkspaceEdit | undefined;
}

/** Holds each edit back until its action is chosen, and gives it out only if the text is still the same. */
export function onlyCurrentEdits(): CodeActionMiddleware {
  const held = new WeakMap<vscode.CodeAction, Held>();
  return {
    async provideCodeActions(document, range, context, token, next) {
      const { version } = document;
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (action instanceof vscode.CodeAction) {
          held.set(action, { document, version, edit: action.edit });
          action.edit = undefined;
        }
      }
      return actions;
    },

    async resolveCodeAction(action, token, next) {
      const origin = held.get(action);
      const isCurrent = () => origin?.document.version === origin?.version && !origin?.document.isClosed;
      const resolved = isCurrent() && !origin?.edit ? await next(action, token) : undefined;
      if (!isCurrent()) {
        void vscode.window.showWarningMessage("Limner: The text has changed. Ask for the action again.");
        return action;
      }
      return Object.assign(new vscode.CodeAction(action.title, action.kind), {
        edit: origin?.edit ?? resolved?.edit,
        command: resolved?.command,
      });
    },
  };
}
