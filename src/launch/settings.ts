import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { isObject } from "../json/values.js";
import type { Env, Launch } from "./types.js";

export type Settings = Record<string, unknown>;

/** A missing or empty file has no settings. */
export function readSettings({ files }: Launch, path: string): Settings {
  return existsSync(path) && statSync(path).size > 0 ? objectAt(files.readJson(path)) : {};
}

export function readPlainText({ files }: Launch, path: string): string {
  return files
    .readText(path)
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n");
}

export function readDotEnv(launch: Launch, path: string | undefined): Env {
  return path && isFile(path) ? (parseEnv(readPlainText(launch, path)) as Env) : {};
}

/** A folder named `.env` is often a Python environment. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The folder and those above it, nearest first. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

export function nearestFile(folder: string, ...names: string[]): string | undefined {
  return foldersUp(folder)
    .flatMap((above) => names.map((name) => join(above, name)))
    .find(isFile);
}

/** Later layers win, key by key. */
export function merge(...layers: Settings[]): Settings {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer)))
    merged.set(key, isObject(value) ? merge(objectAt(merged.get(key)), value) : value);
  return Object.fromEntries(merged);
}

export function valueAt(root: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), root);
}

export function objectAt(root: unknown, ...keys: string[]): Settings {
  const value = valueAt(root, ...keys);
  return isObject(value) ? value : {};
}

export function textAt(root: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(root, ...keys);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function isOn(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value));
}

/** Where an agent looks for an administrator's settings. */
export function systemFolder(linux: string, mac: string, windows: string): string {
  if (process.platform === "darwin") return join("/Library/Application Support", mac);
  return process.platform === "win32" ? join("C:\\", windows) : join("/etc", linux);
}
