import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { extname } from "node:path";
import { LRUCache } from "lru-cache";
import { listen, namesLoopback } from "../../net/loopback.js";
import { errorText } from "../../text/display.js";
import { apiRoutes } from "./routes.js";
import type { Source } from "./source.js";

/** Below the range that systems hand out for outgoing connections. */
const [FIRST_PORT, PORTS] = [20_000, 10_000];
const PORTS_TRIED = 20;
const CACHED_CHARACTERS = 32 * 1024 * 1024;
const CONTENT_TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

type Reply = [status: number, type: string, body: string];

function loadPage(): Map<string, Reply> {
  // The path is from `dist/cli`, where the build bundles this file.
  const folder = new URL("../commands/dashboard/page/", import.meta.url);
  return new Map(
    readdirSync(folder).flatMap((name): [string, Reply][] => {
      const type = CONTENT_TYPES[extname(name)];
      return type
        ? [[name === "index.html" ? "/" : `/${name}`, [200, type, readFileSync(new URL(name, folder), "utf8")]]]
        : [];
    }),
  );
}

/** Each store has a port of its own, so that open tabs find it again after a restart, and never find another. */
async function listenOnUsualPort(server: Server, subject: string): Promise<string> {
  const usual = FIRST_PORT + (createHash("sha256").update(subject).digest().readUInt32BE() % PORTS);
  for (let port = usual; port < usual + PORTS_TRIED; port++) {
    const origin = await listen(server, port).catch(() => undefined);
    if (origin) return origin;
  }
  return listen(server, 0);
}

/** Serves the page on loopback, and returns its address. */
export async function startDashboard(source: Source, port: number | undefined): Promise<string> {
  const { reader, fromLogs } = source;
  const page = loadPage();
  const routes = apiRoutes(source);
  const answers = new LRUCache<string, string>({
    max: 16,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (body) => body.length,
  });
  const reply = ({ method, url = "/", headers }: IncomingMessage): Reply => {
    if (!namesLoopback(headers.host)) return [403, "text/plain", "This page is served to this machine only."];
    if (method !== "GET" && method !== "HEAD") return [405, "text/plain", "The dashboard is read-only."];
    const address = new URL(url, "http://localhost");
    const route = routes.get(address.pathname);
    if (!route) return page.get(address.pathname) ?? [404, "text/plain", "Not found."];
    // The page asks every two seconds; the queries run again only when the store or the minute has changed.
    const key = JSON.stringify([url, reader.revision(), Math.floor(Date.now() / 60_000)]);
    const body = answers.get(key) ?? JSON.stringify(route(address.searchParams));
    answers.set(key, body);
    return [200, "application/json", body];
  };
  const server = createServer((request, response) => {
    let answer: Reply;
    try {
      answer = reply(request);
    } catch (error) {
      answer = [500, "text/plain", errorText(error)];
    }
    const [status, type, body] = answer;
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  return `${await (port === undefined ? listenOnUsualPort(server, fromLogs ? "logs" : reader.file) : listen(server, port))}/`;
}
