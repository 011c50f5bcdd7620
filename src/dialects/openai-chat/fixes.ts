// What only some servers demand of a request. Each fix depends on nothing but the request, so the bytes stay the same.
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isEmpty, objectsIn } from "../../json/values.js";
import type { RequestFix } from "../failure-form.js";

const NINE_CHARACTERS = /^[a-z\d]{9}$/i;

/** Kimi and DeepSeek, in thinking mode, want back the reasoning that many clients drop. */
const addReasoning: RequestFix = {
  complaint: /reasoning_content\W[^.]*\b(?:missing|required|must be)|(?:missing|require|must)[^.]*reasoning_content/i,
  apply({ messages }) {
    const lacking = objectsIn(messages).filter(
      ({ role, reasoning_content }) => role === "assistant" && !reasoning_content,
    );
    // Kimi takes an empty text for a missing one.
    for (const message of lacking) message.reasoning_content = asString(message.reasoning) || " ";
    return lacking.length > 0;
  },
};

/** Mistral's template lets only the model speak after a tool. */
const speakAfterResults: RequestFix = {
  complaint:
    /\buser\b.*\b(?:after|follow\w*)\b.*\btool\b|\btool\b.*\bfollowed by\b.*\b(?:user|assistant)\b|roles must alternate/i,
  apply(body) {
    const messages = objectsIn(body.messages);
    const fixed = messages.flatMap((message, index) =>
      message.role === "user" && messages[index - 1]?.role === "tool"
        ? [{ role: "assistant", content: "I have the result." }, message]
        : [message],
    );
    body.messages = fixed;
    return fixed.length > messages.length;
  },
};

/** FNV-1a in base 36. Two ids in one conversation all but never share a hash of 46 bits. */
function shortId(id: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36).padStart(9, "0").slice(-9);
}

/** Mistral takes only ids of nine letters and digits. */
const shortenIds: RequestFix = {
  complaint: /\bids?\b.*(?:length (?:of )?9|\b(?:9|nine)\b.*(?:char|alphanumeric|letters))/i,
  apply({ messages }) {
    const places = objectsIn(messages).flatMap((message): [JsonObject, string][] => [
      [message, "tool_call_id"],
      ...objectsIn(message.tool_calls).map((call): [JsonObject, string] => [call, "id"]),
    ]);
    const faulty = places.filter(
      ([holder, key]) => typeof holder[key] === "string" && !NINE_CHARACTERS.test(holder[key]),
    );
    for (const [holder, key] of faulty) holder[key] = shortId(holder[key] as string);
    return faulty.length > 0;
  },
};

/** LM Studio and llama.cpp know only the words. With one tool on offer, `required` means the same. */
const offerChosenToolAlone: RequestFix = {
  complaint: /tool.choice/i,
  apply(body) {
    const { name } = asObject(asObject(body.tool_choice).function);
    const chosen = objectsIn(body.tools).filter((tool) => asObject(tool.function).name === name);
    if (isEmpty(name) || chosen.length === 0) return false;
    Object.assign(body, { tools: chosen, tool_choice: "required" });
    return true;
  },
};

export const CHAT_FIXES = [speakAfterResults, addReasoning, shortenIds, offerChosenToolAlone];
