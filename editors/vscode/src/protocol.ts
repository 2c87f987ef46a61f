// What Limner adds to the language server protocol. See docs/settings.md.
import type { WorkspaceEdit } from "vscode-languageclient/node";

export const STATUS_NOTIFICATION = "limner/status";

export interface Status {
  state: "loading" | "ready" | "fault" | "paused";
  ready?: boolean;
  activity?: string | null;
  problem?: string | null;
  problems?: string[];
  version?: string;
  jdk?: { home: string; version: number } | null;
  model?: { name: string; installed: boolean | null };
  features?: Record<string, unknown>;
  writer?: { model: string; url: string | null; remote: boolean; problem: string | null } | null;
}

export interface Candidate {
  title: string;
  code: string;
  edit: WorkspaceEdit;
}

/** Whether completion is in use and would gain from a download. */
export function lacksModel({ model, features }: Status): boolean {
  return Boolean(model?.name && model.installed === false && features?.complete);
}
