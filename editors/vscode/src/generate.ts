// "Generate from hint…": ask, preview each candidate as a diff, insert the chosen one.
import * as path from "node:path";
import * as vscode from "vscode";
import type { Candidate } from "./protocol";
import type { Server } from "./server";

const PREVIEW_SCHEME = "limner-preview";

interface Choice extends vscode.QuickPickItem {
  /** The entry that asks the writer has none yet. */
  edit?: vscode.WorkspaceEdit;
}

export async function generateFromHint(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "java") {
    throw new Error("Put the cursor in a Java file first.");
  }
  const { document, viewColumn } = editor;
  const position = editor.selection.active;
  const version = document.version;
  const hint = await vscode.window.showInputBox({
    title: "Limner: Generate from hint",
    prompt: "Say what the code should do, in English or with labels such as call:between type:Duration.",
    placeHolder: "sort the names by length",
  });
  if (!hint?.trim()) {
    return;
  }
  const pick = async (choices: Choice[] | undefined) => {
    if (!choices?.length) {
      return undefined;
    }
    // A file that is itself in a preview tab would be closed by the diff.
    await vscode.window.showTextDocument(document, { viewColumn, preview: false });
    return pickWithPreview(choices, editor, position, hint);
  };
  const choices = await search(server, document, position, hint, false);
  const { writer } = server.status;
  if (writer && !writer.problem) {
    choices?.push({ label: `Write with ${path.basename(writer.model)}` });
  }
  if (choices?.length === 0) {
    void vscode.window.showInformationMessage(
      "Limner: Nothing that compiles here matches that hint. Try other words, or name a call or a type.",
    );
  }
  let chosen = await pick(choices);
  if (chosen && !chosen.edit) {
    chosen = await pick(await search(server, document, position, hint, true));
  }
  if (chosen?.edit && (document.version !== version || !(await vscode.workspace.applyEdit(chosen.edit)))) {
    throw new Error("The file has changed. Ask again.");
  }
}

/** Undefined if the user cancels. */
async function search(
  server: Server,
  document: vscode.TextDocument,
  position: vscode.Position,
  hint: string,
  writer: boolean,
): Promise<Choice[] | undefined> {
  // The writer's own progress comes as a notification.
  const location = writer ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
  const options = { location, title: "Limner: Writing code", cancellable: true };
  return vscode.window.withProgress(options, async (_, token) => {
    const client = await server.running();
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const candidates = await server
      .execute<Candidate[] | null>("limner.candidates", [{ ...place, hint, writer }], token)
      .catch((error) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      });
    if (token.isCancellationRequested) {
      return undefined;
    }
    return Promise.all(
      (candidates ?? []).map(async ({ title, edit }) => ({
        label: title,
        edit: await client.protocol2CodeConverter.asWorkspaceEdit(edit),
      })),
    );
  });
}

async function pickWithPreview(
  choices: Choice[],
  { document, viewColumn }: vscode.TextEditor,
  position: vscode.Position,
  hint: string,
): Promise<Choice | undefined> {
  // VS Code keeps a closed document's text for a while, so each preview has an address of its own.
  const uri = document.uri.with({ scheme: PREVIEW_SCHEME, query: String(Date.now()) });
  const changed = new vscode.EventEmitter<vscode.Uri>();
  let shown = choices[0];
  const provider = vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
    onDidChange: changed.event,
    provideTextDocumentContent: () => textAfter(document, shown?.edit?.get(document.uri) ?? []),
  });
  try {
    await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), "java");
    const title = `${path.basename(document.fileName)} (Limner's preview)`;
    const view = { preserveFocus: true, selection: new vscode.Range(position, position) };
    await vscode.commands.executeCommand("vscode.diff", document.uri, uri, title, view);
    return await vscode.window.showQuickPick(choices, {
      title: `Limner: ${hint}`,
      placeHolder: "The arrow keys preview, and Enter inserts",
      ignoreFocusOut: true,
      onDidSelectItem: (item) => {
        shown = item as Choice;
        changed.fire(uri);
      },
    });
  } finally {
    await vscode.window.showTextDocument(document, { viewColumn });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === PREVIEW_SCHEME),
      true,
    );
    provider.dispose();
    changed.dispose();
  }
}

function textAfter(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const original = document.getText();
  let [text, done] = ["", 0];
  for (const { range, newText } of [...edits].sort((a, b) => a.range.start.compareTo(b.range.start))) {
    text += original.slice(done, document.offsetAt(range.start)) + newText;
    done = document.offsetAt(range.end);
  }
  return text + original.slice(done);
}
