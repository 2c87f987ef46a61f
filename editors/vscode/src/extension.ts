import * as vscode from "vscode";
import { locateServer } from "./executable";
import { generateFromHint } from "./generate";
import { installModel, offerModelOnce } from "./model";
import { OwnServer } from "./ownServer";
import { messageOf, Server } from "./server";
import { showMenu, showStatusBar } from "./statusBar";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Limner", { log: true });
  const server = (active = new Server(new OwnServer(context, log), log));
  // The client registers the server's own commands, such as limner.pause, so these have other names.
  const commands: Record<string, () => unknown> = {
    "limner.generate": () => generateFromHint(server),
    "limner.implement": () => runAction("implement"),
    "limner.writeJavadoc": () => runAction("javadoc"),
    "limner.writeTest": () => runAction("test"),
    "limner.installModel": () => installModel(server),
    "limner.server.pause": () => server.pause(true),
    "limner.server.resume": () => server.pause(false),
    "limner.server.restart": () => server.restart(),
    "limner.server.install": () => server.install(),
    "limner.server.locate": locateServer,
    "limner.showLog": () => log.show(),
    "limner.showMenu": () => showMenu(server.status),
  };
  context.subscriptions.push(
    log,
    showStatusBar(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, () => reportingFailure(run)),
    ),
    server.onDidChangeStatus((status) => offerModelOnce(status, context.globalState)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("limner.server.path")) {
        await server.restart();
      } else if (change.affectsConfiguration("limner")) {
        await server.sendSettings();
      }
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

function runAction(name: string): Thenable<unknown> {
  const wanted = { kind: `refactor.rewrite.limner.${name}`, apply: "ifSingle" };
  return vscode.commands.executeCommand("editor.action.codeAction", wanted);
}

async function reportingFailure(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    // A notification makes links of Markdown, even links that run commands, and a message may quote the project.
    void vscode.window.showErrorMessage(`Limner: ${messageOf(error).replaceAll("](", "] (")}`);
  }
}
