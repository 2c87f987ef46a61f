// The server that the extension installs into its own storage, from the wheel that it carries.
import { execFile, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { foldersOfPrograms, serverAt } from "./executable";

const IS_WINDOWS = process.platform === "win32";
const PYTHONS = IS_WINDOWS
  ? ["py.exe", "python.exe", "python3.exe"]
  : ["python3", "python", ...[14, 13, 12, 11].map((minor) => `python3.${minor}`)];
const PYTHON_DOWNLOADS = "https://www.python.org/downloads/";
const MARK = ".installed"; // install.py writes it last.
const PROBE_MS = 60_000;

export class OwnServer {
  private readonly storage: string;
  private readonly installer: string;
  private readonly wheel: string;
  /** Each wheel, and each attempt, has a folder of its own: another window may be running or installing a server. */
  private readonly prefix: string;
  private isInstalling = false;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const carried = context.asAbsolutePath(path.join("dist", "server"));
    this.storage = context.globalStorageUri.fsPath;
    this.installer = path.join(carried, "install.py");
    this.wheel = path.join(carried, namesIn(carried).find((name) => name.endsWith(".whl")) ?? "limner.whl");
    // Short, as Windows limits a path to 260 characters.
    this.prefix = `${(fs.statSync(this.wheel, { throwIfNoEntry: false })?.size ?? 0).toString(36)}-`;
  }

  /** The executable, if this version of the extension has installed one. */
  find(): string | undefined {
    return namesIn(this.storage)
      .filter((name) => name.startsWith(this.prefix) && fs.existsSync(path.join(this.storage, name, MARK)))
      .map((name) => serverAt(path.join(this.storage, name)))
      .find(Boolean);
  }

  /** False if the user cancels, has no Python, or is installing already. */
  async install(): Promise<boolean> {
    if (this.isInstalling) {
      return false;
    }
    this.isInstalling = true;
    const title = "Limner: Installing the server";
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    try {
      return await vscode.window.withProgress(options, async (_, token) => {
        const python = await this.findPython();
        return python !== undefined && !token.isCancellationRequested && this.installWith(python, token);
      });
    } finally {
      this.isInstalling = false;
    }
  }

  private async findPython(): Promise<string | undefined> {
    const folders = [...foldersOfPrograms(), ...(IS_WINDOWS ? [] : ["/opt/homebrew/bin", "/usr/local/bin"])];
    const candidates = PYTHONS.flatMap((name) => folders.map((folder) => path.join(folder, name)));
    let objection: string | undefined;
    // Only lstat sees the Pythons of the Microsoft Store.
    for (const python of new Set(candidates.filter((file) => succeeds(() => fs.lstatSync(file))))) {
      try {
        const options = { cwd: os.homedir(), timeout: PROBE_MS, windowsHide: true };
        await promisify(execFile)(python, ["-E", this.installer, "--check"], options);
        return python;
      } catch (error) {
        const said = (error as { stderr?: string }).stderr?.trim() || "It does not run.";
        this.log.info(`${python}: ${said}`);
        objection ??= /^(Limner needs|This Python)/.test(said) ? said : undefined;
      }
    }
    void offerPython(objection ?? "The server needs Python 3.11 or later, and none was found.");
    return undefined;
  }

  private async installWith(python: string, token: vscode.CancellationToken): Promise<boolean> {
    await fs.promises.mkdir(this.storage, { recursive: true });
    const folder = await fs.promises.mkdtemp(path.join(this.storage, this.prefix));
    try {
      await this.run(python, ["-E", this.installer, "--wheel", this.wheel, "--into", folder], token);
    } catch (error) {
      await remove(folder);
      if (token.isCancellationRequested) {
        return false;
      }
      throw error;
    }
    const older = namesIn(this.storage).filter((name) => !name.startsWith(this.prefix));
    await Promise.all(older.map((name) => remove(path.join(this.storage, name))));
    return true;
  }

  private run(command: string, args: string[], token: vscode.CancellationToken): Promise<void> {
    this.log.info(`Installing with ${command}`);
    // In a process group of its own, so that cancelling ends pip too.
    const child = spawn(command, args, { cwd: os.homedir(), detached: !IS_WINDOWS, windowsHide: true });
    let complaint = "";
    readline.createInterface({ input: child.stdout }).on("line", (line) => this.log.info(line));
    readline.createInterface({ input: child.stderr }).on("line", (line) => this.log.warn((complaint = line)));
    const cancelling = token.onCancellationRequested(() => endTree(child.pid));
    return new Promise<void>((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (status) =>
        status === 0 ? resolve() : reject(new Error(`The server was not installed. ${complaint} The log has more.`)),
      );
    }).finally(() => void cancelling.dispose());
  }
}

async function offerPython(problem: string): Promise<void> {
  const advice = "Then restart the editor.";
  if (await vscode.window.showErrorMessage(`Limner: ${problem} ${advice}`, "Get Python")) {
    await vscode.env.openExternal(vscode.Uri.parse(PYTHON_DOWNLOADS));
  }
}

function endTree(pid: number | undefined): void {
  if (pid && IS_WINDOWS) {
    const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    execFile(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => undefined);
  } else if (pid) {
    succeeds(() => process.kill(-pid));
  }
}

/** What is in use stays until the next update. */
function remove(folder: string): Promise<void> {
  return fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

function namesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
