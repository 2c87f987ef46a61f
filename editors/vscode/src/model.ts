// The language model's download.
import * as vscode from "vscode";
import { lacksModel, type Status } from "./protocol";
import type { Server } from "./server";

const OFFERED = "offeredModels";

/** Asks once for each model, whatever the answer. The status menu keeps the offer. */
export async function offerModelOnce(status: Status, memory: vscode.Memento): Promise<void> {
  const name = status.model?.name;
  const offered = memory.get<string[]>(OFFERED, []);
  if (!name || !lacksModel(status) || offered.includes(name)) {
    return;
  }
  await memory.update(OFFERED, [...offered, name]);
  const choice = await vscode.window.showInformationMessage(
    "Limner completes better with a language model, which runs on this computer. Download it from huggingface.co?",
    "Download",
    "No",
  );
  if (choice === "Download") {
    await vscode.commands.executeCommand("limner.installModel");
  }
}

export async function installModel(server: Server): Promise<void> {
  if (server.onProgress) {
    return; // One is under way.
  }
  const options = { location: vscode.ProgressLocation.Notification, title: "Limner", cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    progress.report({ message: "Preparing the language model" });
    // Each stage counts from 0 to 100, and VS Code's bar cannot go back, so the share is given in words.
    server.onProgress = ({ message, percentage }) => {
      progress.report({ message: percentage ? `${message ?? ""}, ${percentage}%` : message });
    };
    try {
      await server.execute("limner.downloadModel", [], token);
      void vscode.window.showInformationMessage("Limner: The language model is ready.");
    } catch (error) {
      if (!token.isCancellationRequested) {
        throw error;
      }
    } finally {
      server.onProgress = undefined;
    }
  });
}
