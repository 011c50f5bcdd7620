import { asObject, asString } from "../../json/values.js";
import { readContents } from "../../logs/readers/gemini.js";
import type { Reader } from "../../logs/readers/reader.js";

/** Qwen Code's chats have Claude Code's lines, with Gemini's parts in them. */
export const qwenCode: Reader = {
  isSessionLog: true,
  read(record, log) {
    const { type, provenance = "real_user" } = record;
    const message = asObject(record.message);
    if (typeof type !== "string" || !Array.isArray(message.parts)) return false;
    log.agent = "qwen";
    log.transcript?.setAside(record.isSidechain === true);
    if (type === "user" && provenance !== "real_user") return true;
    if (type === "user") log.transcript?.goBackTo(record.parentUuid);
    if (type === "assistant") {
      log.model = asString(record.model) ?? log.model;
      log.beginReply(record.uuid);
      log.usage(asObject(record.usageMetadata).promptTokenCount, record.contextWindowSize);
    }
    readContents([message], log, "by-id", { isNamedByHost: true });
    log.transcript?.mark(record.uuid);
    return true;
  },
};
