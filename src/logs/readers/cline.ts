import { anthropicDialect } from "../../dialects/anthropic/dialect.js";
import { anthropicReply } from "../../dialects/anthropic/reply.js";
import { asObject, asString, type JsonObject, objectsIn } from "../../json/values.js";
import type { LogState } from "../state/log-state.js";
import { readTurn } from "../state/turns.js";
import type { LoggedCall } from "../state/types.js";

const FACTS: Partial<LoggedCall> = { whyNoSchema: "Cline's logs hold no schemas, so only the results are judged" };

function readResult({ tool_use_id: id, is_error, content }: JsonObject, log: LogState): void {
  // A tool that takes several files or commands answers for each, and fails without the flag.
  const errors = objectsIn(content).flatMap(({ success, error }) => (success === false ? String(error ?? "") : []));
  log.answer(
    log.waiting.find(id),
    is_error === true || errors.length > 0,
    errors.length > 0 ? errors.join("\n") : content,
  );
}

/** Cline's `*.messages.json`: Anthropic's messages, each with its own model and time. */
export function readClineLog({ version, sessionId, agent, messages }: JsonObject, log: LogState): boolean {
  if (typeof version !== "number" || typeof sessionId !== "string" || !Array.isArray(messages)) return false;
  if (version !== 1) throw new Error(`it is version ${version} of Cline's format, and only version 1 is known`);
  log.beginSession(sessionId, agent === "subagent");
  for (const { id, role, content, ts, modelInfo } of objectsIn(messages)) {
    const blocks = objectsIn(content);
    log.setTime(ts);
    if (role === "assistant") {
      log.model = asString(asObject(modelInfo).id) ?? log.model;
      log.beginReply(id);
      for (const turn of anthropicReply(blocks, "end_turn", {}).turns)
        readTurn(log, anthropicDialect, turn, { repetition: "by-id", id: asString(id), factsOf: () => FACTS });
      continue;
    }
    const results = blocks.filter(({ type }) => type === "tool_result");
    if (results.length === 0) log.transcript?.user(content);
    for (const result of results) readResult(result, log);
  }
  return true;
}
