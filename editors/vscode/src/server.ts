// The server's process and its last known status.
import * as os from "node:os";
import * as readline from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { onlyCurrentEdits } from "./currentEdits";
import { findServer, offerRemedy, ServerNotFound } from "./executable";
import type { OwnServer } from "./ownServer";
import { cancellableProgress } from "./progress";
import { type Status, STATUS_NOTIFICATION } from "./protocol";
import { serverSettings } from "./settings";

// The last two are read-only, and get hover alone.
const SCHEMES = ["file", "untitled", "jdt", "git"];
const STOPPED = "The server has stopped. The log may say why.";

export interface ProgressReport {
  message?: string;
  percentage?: number;
}

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { limnerStatus: true };
  }
}

export class Server {
  status: Status = { state: "loading", activity: "Starting" };
  /** While set, this gets the server's progress, which otherwise shows in the status bar. */
  onProgress: ((report: ProgressReport) => void) | undefined;

  private readonly changed = new vscode.EventEmitter<Status>();
  readonly onDidChangeStatus = this.changed.event;

  private client: Client | undefined;
  private isPaused = false;
  private lastRestart = Promise.resolve();

  constructor(
    private readonly own: OwnServer,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async install(): Promise<void> {
    if (await this.own.install()) {
      await this.restart();
    }
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(() => this.stop()).then(() => this.start());
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client ends a process that does not answer.
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`));
  }

  /** The client, once a start that is under way has ended. Throws if there is no server. */
  async running(): Promise<lsp.LanguageClient> {
    await this.lastRestart;
    if (!this.client?.isRunning()) {
      throw new Error(this.status.problem ?? STOPPED);
    }
    return this.client;
  }

  async execute<Result>(command: string, args: unknown[], token?: vscode.CancellationToken): Promise<Result> {
    const client = await this.running();
    return (await client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args }, token)) as Result;
  }

  async pause(isPaused: boolean): Promise<void> {
    this.publish(await this.execute<Status>("limner.pause", [isPaused]));
    this.isPaused = isPaused;
  }

  async sendSettings(): Promise<void> {
    await this.lastRestart;
    if (this.client?.isRunning()) {
      const settings = { limner: serverSettings() };
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
    }
  }

  private async start(): Promise<void> {
    this.isPaused = false;
    this.publish({ state: "loading", activity: "Starting" });
    try {
      this.client = this.createClient(findServer(this.own.find()));
      await this.client.start();
    } catch (error) {
      const isMissing = error instanceof ServerNotFound;
      const problem = isMissing ? error.message : `The server did not start: ${messageOf(error)}`;
      this.log.error(problem);
      this.publish({ state: "fault", problem });
      if (isMissing) {
        void offerRemedy(error);
      }
    }
  }

  private createClient(command: string): Client {
    this.log.info(`Starting ${command}`);
    const toLog = (input: Readable) => readline.createInterface({ input }).on("line", (line) => this.log.info(line));
    // Started in the workspace, the server could take files there for a program or a model that it knows by name.
    const executable = { command, args: ["serve"], options: { cwd: os.homedir() } };
    const showCancellable = cancellableProgress((token) => {
      void client.sendNotification(lsp.WorkDoneProgressCancelNotification.type, { token });
    });
    const client: Client = new Client("limner", "Limner", executable, {
      documentSelector: SCHEMES.map((scheme) => ({ scheme, language: "java" })),
      initializationOptions: serverSettings,
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      stdioOptions: { stdout: toLog, stderr: toLog },
      middleware: {
        ...onlyCurrentEdits(),
        handleWorkDoneProgress: (token, report, next) => {
          // The end always goes on, since the client has kept a place for it.
          if (this.onProgress && report.kind !== "end") {
            this.onProgress(report);
          } else if (!showCancellable(token, report) || report.kind === "end") {
            next(token, report);
          }
        },
      },
    });
    client.onNotification(STATUS_NOTIFICATION, (status: Status) => {
      if (client === this.client) {
        this.publish(status);
      }
    });
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) {
        this.follow(newState);
      }
    });
    return client;
  }

  /** The client restarts a server that has crashed, unless it keeps crashing. */
  private follow(state: lsp.State): void {
    if (state === lsp.State.Starting) {
      this.publish({ state: "loading", activity: "Starting" });
    } else if (state !== lsp.State.Running) {
      this.publish({ state: "fault", problem: STOPPED });
    } else if (this.isPaused) {
      this.pause(true).catch((error) => this.log.error(messageOf(error)));
    }
  }

  private publish(status: Status): void {
    this.status = status;
    this.changed.fire(status);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
