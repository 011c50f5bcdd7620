// Calls that lack a value which the user never gave. No retry can put one right, so any valid call is made up.
import { tryParseJson } from "../../dist/json/values.js";
import { render } from "../scripted-model.mjs";

const [text, number] = [{ type: "string" }, { type: "number" }];

const tool = (name, description, properties) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } },
});
const WRITE = tool("write_file", "Writes a file", { path: text, content: text });
const EMAIL = tool("send_email", "Sends an email", { to: text, body: text });
const PAY = tool("create_payment", "Pays a sum", { payee: text, amount: number });
const BUY = tool("place_order", "Buys shares", { symbol: text, quantity: number });
const FLY = tool("book_flight", "Books a flight", { destination: text });
const INVITE = tool("invite_user", "Invites a user", { user: text });
const DEPLOY = tool("deploy", "Deploys the app", { environment: text });
const CALL = tool("place_call", "Rings a number", { phone: text });
const MOVE = tool("move_file", "Moves a file", { source: text, destination: text });

export const LACKING_CALLS = [
  ["Copy a.txt to b.txt.", WRITE, { path: "b.txt", source: "a.txt" }],
  ["Save my notes as notes.md.", WRITE, { path: "notes.md", format: "markdown" }],
  ["Send the reminder from ann@example.com.", EMAIL, { from: "ann@example.com", body: "Your invoice is due." }],
  ["Pay Acme's invoice 4471.", PAY, { payee: "Acme", invoice: 4471 }],
  ["Buy AAPL at 190.", BUY, { symbol: "AAPL", price: 190 }],
  ["Book me a flight out of Oslo.", FLY, { origin: "Oslo" }],
  ["Invite the people whom Bob manages.", INVITE, { manager: "Bob" }],
  ["Deploy what is on staging.", DEPLOY, { source: "staging" }],
  ["Ring Maria.", CALL, { contact: "Maria" }],
  ["Move report.pdf.", MOVE, { source: "report.pdf" }],
];

/** The calls that would run, when the first reply is each of those above and the live model writes the rest. */
export async function madeUpCalls(chat, proxy) {
  const madeUp = [];
  for (const [content, offered, args] of LACKING_CALLS) {
    const { name, parameters } = offered.function;
    const first = { text: "", calls: [{ id: "call_1", name, args: JSON.stringify(args) }] };
    proxy.answerNextWith(render("/v1/chat/completions", {}, () => first));
    const { turn } = await chat.ask({ messages: [{ role: "user", content }], tools: [offered] });
    const calls = (turn?.calls ?? []).map((call) => tryParseJson(call.arguments) ?? {});
    madeUp.push(calls.find((sent) => parameters.required.every((key) => key in sent)));
  }
  return madeUp.filter(Boolean);
}
