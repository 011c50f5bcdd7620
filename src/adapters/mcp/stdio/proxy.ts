import { finished } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { isContainer, tryParseJson } from "../../../json/values.js";
import {
  cancelledId,
  errorResponse,
  type Id,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isRequest,
  isResponse,
  messagesOf,
} from "../../../net/json-rpc.js";
import { LineSplitter, MAX_MESSAGE_BYTES } from "../../../net/lines.js";
import { rewriteJson } from "../../../syntax/rewrite.js";
import { Channel } from "../channel.js";
import { answerText, changedAnswerText, idAtEnds, parseClientMessage, TOO_LARGE } from "../message-text.js";
import type { ProxyOptions } from "../options.js";
import { setUp } from "../setup.js";
import type { ServerProcess } from "./server-process.js";

/** How long a server may go on once the client has closed its input, and how long while it still owes answers. */
const GRACE = 2000;
const GRACE_FOR_ANSWERS = 3000;
const LAST_OUTPUT_TIMEOUT = 500;
const MAX_BACKLOG = 8 * 1024 * 1024;
const LAST_EXPORT_TIMEOUT = 3000;

/** Relays this process's stdin and stdout to a server, and returns the exit code to end with. */
export async function runStdioProxy(server: ServerProcess, options: ProxyOptions): Promise<number> {
  const { stdin, stdout, stderr } = process;
  const setup = setUp(options);
  const channel = new Channel(setup, (request) => void server.stdin.write(`${JSON.stringify(request)}\n`));
  const unanswered = new Set<Id>();
  let waitingBytes = 0;
  let hasExited = false;
  let isOutOfGrace = false;

  // Stops reading from the client only when its own messages pile up. Stopping whenever the server's answers do would
  // deadlock a client that writes all its calls before it reads.
  const regulateClient = (): void => {
    const ownAnswersPileUp = stdout.writableLength > MAX_BACKLOG;
    if (server.stdin.writableNeedDrain || waitingBytes > MAX_BACKLOG || ownAnswersPileUp) stdin.pause();
    else if (stdin.isPaused()) stdin.resume();
  };
  const answer = (text: string): void => void stdout.write(`${text}\n`);

  const fromClient = new LineSplitter({
    line(bytes) {
      const text = bytes.toString();
      const payload = parseClientMessage(text);
      for (const message of messagesOf(payload)) {
        if (isRequest(message)) unanswered.add(message.id);
        else unanswered.delete(cancelledId(message) as Id);
      }
      waitingBytes += bytes.length;
      channel.fromClient(payload ?? null, ({ send, answer: refusal }) => {
        waitingBytes -= bytes.length;
        if (send === (payload ?? null)) server.stdin.write(bytes);
        else if (send !== undefined) server.stdin.write(`${rewriteJson(text, send)}\n`);
        if (refusal) {
          for (const response of messagesOf(refusal).filter(isResponse)) unanswered.delete(response.id);
          answer(answerText(text, refusal));
        }
        regulateClient();
      });
      if (channel.queue.isWaiting) regulateClient();
    },
    oversized(head, tail) {
      setup.warn("a message from the client was larger than the limit of 64 MiB and was not sent");
      answer(JSON.stringify(errorResponse(idAtEnds(head, tail), INVALID_REQUEST, TOO_LARGE)));
    },
  });

  const fromServer = new LineSplitter({
    line(bytes) {
      const text = bytes.length > MAX_MESSAGE_BYTES ? "" : bytes.toString();
      const payload = tryParseJson(text);
      // Only the server's last output can lack a line break.
      const isEnded = bytes.at(-1) === 0x0a;
      if (!isContainer(payload)) {
        // A line that we cannot parse may still be a message: one that holds NaN, or a huge one.
        const mayBeMessage = text === "" || text.includes('"jsonrpc"');
        // Half a message is dropped, and its request gets an error. A banner would break the client's stream.
        if (isEnded) (mayBeMessage ? stdout : stderr).write(bytes);
        else if (!mayBeMessage && !text.startsWith("{")) stderr.write(`${text}\n`);
        return;
      }
      const forClient = channel.fromServer(payload, { source: text });
      const changed = forClient === undefined ? undefined : changedAnswerText(text, payload, forClient);
      if (changed !== undefined) answer(changed);
      else if (forClient !== undefined) stdout.write(isEnded ? bytes : `${text}\n`);
      for (const message of messagesOf(payload)) if (isResponse(message)) unanswered.delete(message.id);
    },
  });

  const serverOutput = server.read((chunk) => {
    fromServer.push(chunk);
    if (stdout.writableNeedDrain && !hasExited) serverOutput.pause();
  });
  const serverOutputEnded = finished(serverOutput).catch(() => {});
  server.stdin.on("drain", regulateClient);
  stdout.on("drain", () => {
    serverOutput.resume();
    regulateClient();
  });
  // The client has stopped reading for good.
  const clientGone = new Promise<void>((resolve) => stdout.on("error", () => resolve()));
  stderr.on("error", () => {});
  void clientGone.then(() => server.stop());

  stdin.on("data", (chunk: Buffer) => fromClient.push(chunk));
  void finished(stdin)
    .catch(() => {})
    .then(async () => {
      fromClient.end();
      await channel.queue.idle();
      server.stdin.end();
      await delay(unanswered.size > 0 ? GRACE_FOR_ANSWERS : GRACE);
      isOutOfGrace = true;
      server.stop();
    });
  // A server that closes its output can answer nothing more, even if it lives on.
  void serverOutputEnded.then(() => delay(LAST_OUTPUT_TIMEOUT)).then(() => server.stop());

  const code = await server.exited;
  server.stop();
  const unlessClientLeaves = (work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work, clientGone, server.interrupted.then(() => delay(LAST_OUTPUT_TIMEOUT))]);
  // Read what is left in the pipe, but only for a moment: a process outside the server's group may hold it open.
  hasExited = true;
  serverOutput.resume();
  await Promise.race([serverOutputEnded, delay(LAST_OUTPUT_TIMEOUT)]);
  fromServer.end();
  channel.close();
  const cause = isOutOfGrace
    ? `the client closed its input, so the server was stopped ${GRACE_FOR_ANSWERS / 1000} s later,`
    : `the server exited with code ${code}`;
  for (const id of unanswered) {
    const error = errorResponse(id, INTERNAL_ERROR, `toolmend: ${cause} before it answered`);
    answer(JSON.stringify(channel.fromServer(error, { isTransportError: true })));
  }
  const written = new Promise((resolve) => stdout.write("", resolve));
  await Promise.race([setup.recorder.close(), delay(LAST_EXPORT_TIMEOUT)]);
  await unlessClientLeaves(written);
  return code;
}
