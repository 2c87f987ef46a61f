// VS Code (code-server) with the packaged extension, in headless Chromium.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Browser, chromium, errors, type Page } from "playwright-core";

export const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS ?? 300) * 1000;
const ATTEMPT_MS = 15_000;
const REPOSITORY = path.resolve("../..");

export const STATUS_ITEM = '[id="limner.limner.status"]';

const USER_SETTINGS = {
  "limner.inlineDeadlineMs": 10000,
  "limner.threads": 1,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.startupEditor": "none",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  // Either can cover the start of a line, where `goTo` clicks.
  "editor.lightbulb.enabled": "off",
  "editor.stickyScroll.enabled": false,
  // Whether a menu would open by itself, and take the Tab, depends on the machine's speed.
  "editor.quickSuggestions": { other: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "editor.cursorBlinking": "solid",
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
};

// VS Code gives this command no key.
const KEYS = [{ key: "ctrl+alt+l", command: "editor.action.inlineSuggest.acceptNextLine" }];

// Stands in for a Java extension's menu, after `counts.` alone.
const OTHER_PROVIDER = `
const { languages } = require("vscode");
exports.activate = () => languages.registerCompletionItemProvider("java", {
  provideCompletionItems: (document, { line }) =>
    (document.lineAt(line).text.endsWith("counts.") ? ["getOrDefault", "put"] : [])
      .map((label) => ({ label: label + " of another provider", insertText: label })),
});
`;

// The browser may reach code-server and nothing else.
const BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export async function until<Value>(
  what: string,
  read: () => Value | Promise<Value>,
  patience = PATIENCE_MS,
): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(100)) {
    const value = await read();
    if (value) {
      return value;
    }
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export class Workbench {
  readonly home = fs.mkdtempSync(path.join(os.tmpdir(), "limner-vscode-"));
  readonly storage = path.join(this.home, "data/User/globalStorage/limner.limner");
  readonly project = path.join(this.home, "shop");
  readonly file = path.join(this.project, "src/main/java/shop/Stock.java");
  page!: Page;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(workspaceSettings: object, userSettings: object = {}): Promise<void> {
    fs.cpSync(path.join(REPOSITORY, "editors/tests/project"), this.project, { recursive: true });
    writeJson(path.join(this.project, ".vscode/settings.json"), workspaceSettings);
    writeJson(path.join(this.home, "data/User/settings.json"), { ...USER_SETTINGS, ...userSettings });
    writeJson(path.join(this.home, "data/User/keybindings.json"), KEYS);
    this.addOtherProvider();
    const password = randomUUID();
    const address = await this.startServer(password);
    this.browser = await chromium.launch({ executablePath: findChromium(), args: BROWSER_FLAGS, timeout: PATIENCE_MS });
    this.page = await this.browser.newPage({ viewport: { width: 1100, height: 760 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.request.post(`${address}login`, { form: { password } });
    const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${this.file}`]]);
    await this.page.goto(`${address}?${new URLSearchParams({ folder: this.project, payload }).toString()}`);
    await this.page.locator(".view-line", { hasText: "class Stock" }).waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  /** An executable for `limner.server.path`. */
  scriptedServer(): string {
    const file = path.join(this.home, "scripted-server");
    const script = path.join(REPOSITORY, "editors/tests/scripted_server.py");
    fs.writeFileSync(file, `#!/bin/sh\nexec "${REPOSITORY}/.venv/bin/python" "${script}"\n`, { mode: 0o755 });
    return file;
  }

  /** On a busy machine the server gives a slow request up, so `ask` is repeated, as a user would repeat it. */
  async askUntil(what: string, ask: () => Promise<unknown>, holds: () => Promise<unknown>): Promise<void> {
    await until(what, async () => {
      await ask();
      return until(what, holds, ATTEMPT_MS).catch(() => false);
    });
  }

  async run(command: string): Promise<void> {
    await this.choose(command, async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${command}`, { timeout: ATTEMPT_MS });
    });
  }

  /** A list closes whenever something else takes the focus, so it is opened until the entry has been clicked. */
  async choose(entry: string, open: () => Promise<void>): Promise<void> {
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first();
    await until(entry, async () => {
      try {
        await open();
        await row.click({ timeout: ATTEMPT_MS });
        return true;
      } catch (error) {
        return error instanceof errors.TimeoutError ? false : Promise.reject(error as Error);
      }
    });
  }

  async clickInNotifications(label: string): Promise<void> {
    const button = this.page.locator(".notifications-center .monaco-button", { hasText: label }).first();
    await until(label, async () => {
      if (!(await button.isVisible())) {
        await this.run("Notifications: Show Notifications");
      }
      return button.click({ timeout: ATTEMPT_MS }).then(
        () => true,
        () => false,
      );
    });
  }

  /** Moves down an open list until the entry with `text` has the focus. */
  async arrowTo(list: string, text: string): Promise<void> {
    await until(text, async () => {
      const isThere = (await this.read(`${list} .monaco-list-row.focused`)).includes(text);
      if (!isThere) {
        await this.page.keyboard.press("ArrowDown");
      }
      return isThere;
    });
  }

  /** Puts the cursor at the end of the line that is `below` lines under the one with `text`. */
  async goTo(text: string, below = 0): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page
      .locator(".view-line", { hasText: text })
      .first()
      .click({ position: { x: 1, y: 8 } });
    for (let moved = 0; moved < below; moved++) {
      await this.page.keyboard.press("ArrowDown");
    }
    await this.page.keyboard.press("End");
  }

  /** The text of everything visible that matches. */
  async read(selector: string): Promise<string> {
    const texts = await this.page.locator(selector).filter({ visible: true }).allInnerTexts();
    return texts.join("").replaceAll("\u00a0", " ");
  }

  /** Without white space, since the page has it in pieces. */
  async ghostText(): Promise<string> {
    const inLine = await this.read(".view-lines [class*=ghost-text]");
    return (inLine + (await this.read(".view-zones .ghost-text"))).replace(/\s/g, "");
  }

  /** What the status bar says, with its tooltip. */
  async status(): Promise<string> {
    return (await this.page.locator(STATUS_ITEM).getAttribute("aria-label")) ?? "";
  }

  /** Saves until the file passes `holds`, and gives its text. */
  async saved(holds: (text: string) => boolean): Promise<string> {
    return until("the edit", async () => {
      await this.page.keyboard.press("Control+s");
      // While a save is under way, the file is old or empty.
      const isSaved = (await this.page.locator(".tab.dirty").count()) === 0;
      const text = isSaved ? fs.readFileSync(this.file, "utf8") : "";
      return text && holds(text) ? text : undefined;
    });
  }

  async picture(name: string): Promise<void> {
    if (process.env.SCREENSHOTS) {
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  }

  log(): string {
    const folder = path.join(this.home, "data/logs");
    const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
    return names
      .filter((name) => name.endsWith("Limner.log"))
      .map((name) => fs.readFileSync(path.join(folder, name), "utf8"))
      .join("");
  }

  private addOtherProvider(): void {
    const folder = path.join(this.home, "data/extensions/test.other-1.0.0");
    writeJson(path.join(folder, "package.json"), {
      publisher: "test",
      name: "other",
      version: "1.0.0",
      engines: { vscode: "^1.91.0" },
      main: "main.js",
      activationEvents: ["onLanguage:java"],
      capabilities: { untrustedWorkspaces: { supported: true } },
    });
    fs.writeFileSync(path.join(folder, "main.js"), OTHER_PROVIDER);
  }

  private oldPython(): string {
    const folder = path.join(this.home, "old-python");
    fs.mkdirSync(folder);
    const script = "#!/bin/sh\necho 'Limner needs Python 3.11 or later' >&2\nexit 1\n";
    fs.writeFileSync(path.join(folder, "python3"), script, { mode: 0o755 });
    return folder;
  }

  private async startServer(password: string): Promise<string> {
    const prefix = process.env.CODE_SERVER_PREFIX;
    if (!prefix) {
      throw new Error("Set CODE_SERVER_PREFIX to an installation of conda-forge's code-server, or run .ci/editors.");
    }
    // Its own launcher splits arguments at spaces, and takes whichever Node is on the PATH.
    const [node, entry] = [path.join(prefix, "bin/node"), path.join(prefix, "share/code-server/out/node/entry.js")];
    const common = [entry, "--user-data-dir", `${this.home}/data`, "--config", `${this.home}/config.yaml`];
    // No server, but a Python and, first in line, one that is too old. Extensions get the login shell's PATH.
    const folders = [this.oldPython(), ...withoutLimner(process.env.PATH ?? "")].join(path.delimiter);
    fs.writeFileSync(path.join(this.home, ".profile"), 'PATH="$FOLDERS"\n');
    const env = {
      ...process.env,
      PATH: folders,
      FOLDERS: folders,
      SHELL: "/bin/sh",
      PYTHONPATH: "",
      CC: "false",
      PIP_CACHE_DIR: process.env.PIP_CACHE_DIR ?? path.join(os.homedir(), ".cache/pip"),
      PASSWORD: password,
      EXTENSIONS_GALLERY: "{}",
      HOME: this.home,
      XDG_DATA_HOME: this.home,
      LIMNER_CACHE: process.env.LIMNER_TEST_CACHE ?? path.join(this.home, "cache"),
    };
    await promisify(execFile)(node, [...common, "--install-extension", path.resolve("limner.vsix")], { env });
    const options = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    // In a process group of its own, so that `stop` ends all that it starts.
    const server = (this.server = spawn(node, [...common, ...options], { env, detached: true }));
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => (output += String(chunk)));
    }
    return until("code-server", () => {
      if (server.exitCode !== null) {
        throw new Error(`code-server has ended:\n${output}`);
      }
      return /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
    });
  }
}

function withoutLimner(folders: string): string[] {
  return folders.split(path.delimiter).filter((folder) => !fs.existsSync(path.join(folder, "limner")));
}

function writeJson(file: string, value: object): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  return process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file)) ?? "chromium";
}
