// The item in the status bar, and the menu behind it.
import * as vscode from "vscode";
import { lacksModel, type Status } from "./protocol";
import type { Server } from "./server";

const ICONS = { loading: "loading~spin", ready: "sparkle", fault: "warning", paused: "debug-pause" };
const MOST_PROBLEMS = 5;

export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Limner";
  item.command = "limner.showMenu";
  const update = (status: Status) => {
    item.text = `$(${ICONS[status.state]}) Limner${status.state === "ready" ? "" : `: ${status.state}`}`;
    item.tooltip = [headline(status), ...details(status)].join("\n");
    item.accessibilityInformation = { label: `Limner, ${status.state}: ${item.tooltip}` };
    item.backgroundColor =
      status.state === "fault" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    void vscode.commands.executeCommand("setContext", "limner.isPaused", status.state === "paused");
  };
  update(server.status);
  item.show();
  return vscode.Disposable.from(item, server.onDidChangeStatus(update));
}

export async function showMenu(status: Status): Promise<void> {
  const entries = [
    ...(status.state === "fault" && !status.features
      ? [{ label: "$(cloud-download) Install server", command: "limner.server.install" }]
      : []),
    status.state === "paused"
      ? { label: "$(play) Resume", command: "limner.server.resume" }
      : { label: "$(debug-pause) Pause", command: "limner.server.pause" },
    ...(lacksModel(status)
      ? [{ label: "$(cloud-download) Download language model", command: "limner.installModel" }]
      : []),
    { label: "$(debug-restart) Restart server", command: "limner.server.restart" },
    { label: "$(output) Show log", command: "limner.showLog" },
    { label: "$(gear) Settings", command: "workbench.action.openSettings", argument: "@ext:limner.limner" },
  ];
  const chosen = await vscode.window.showQuickPick(entries, { title: "Limner", placeHolder: headline(status) });
  if (chosen) {
    await vscode.commands.executeCommand(chosen.command, "argument" in chosen ? chosen.argument : undefined);
  }
}

function headline(status: Status): string {
  return status.state === "paused"
    ? "Paused"
    : (status.problem ?? status.activity ?? (status.ready ? "Ready" : "Loading"));
}

function details(status: Status): string[] {
  const { jdk, model, writer } = status;
  const problems = (status.problems ?? []).filter((problem) => problem !== status.problem);
  return [
    jdk && `JDK ${jdk.version}: ${jdk.home}`,
    model?.name && `Language model: ${model.name}${model.installed === false ? " (not downloaded)" : ""}`,
    writer && `Writer: ${writer.model}${writer.url ? ` at ${writer.url}` : ""}`,
    writer?.remote && "The writer is sent your code, which so leaves this machine.",
    ...problems.slice(0, MOST_PROBLEMS),
    problems.length > MOST_PROBLEMS && `“limner doctor” lists ${problems.length - MOST_PROBLEMS} more.`,
  ].filter((line): line is string => Boolean(line));
}
