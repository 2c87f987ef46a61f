// The client would show the writer's progress in the status bar, where nothing says that it can be cancelled.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";

type Report = lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd;

/** Gives a function that shows work which can be cancelled as a notification, and says whether a report was such. */
export function cancellableProgress(cancel: (token: lsp.ProgressToken) => void) {
  const shown = new Map<lsp.ProgressToken, (report: Report) => void>();
  return (token: lsp.ProgressToken, report: Report): boolean => {
    if (report.kind === "begin" && report.cancellable) {
      const options = { location: vscode.ProgressLocation.Notification, title: report.title, cancellable: true };
      void vscode.window.withProgress(options, (progress, cancellation) => {
        cancellation.onCancellationRequested(() => cancel(token));
        return new Promise<void>((end) => {
          shown.set(token, ({ kind, message }) => (kind === "end" ? end() : progress.report({ message })));
        });
      });
    }
    const show = shown.get(token);
    show?.(report);
    if (report.kind === "end") {
      shown.delete(token);
    }
    return show !== undefined;
  };
}
