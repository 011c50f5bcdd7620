import type { Kit } from "./tools.js";
import { FILES, OFFICE, SHOP } from "./tools.js";

export type Action = [tool: string, args: object];

/** It has either `actions` or an `answer`. */
export interface Task {
  name: string;
  kit: Kit;
  prompt: string;
  /** All that is to be changed, in any order. */
  actions?: Action[];
  /** What the last reply is to hold. Only a tool can tell it, unless the task `needsNoCall`. */
  answer?: RegExp;
  needsNoCall?: boolean;
  /** How many replies it takes, at one call each. The default is 1. */
  steps?: number;
}

const CODE = 'def greet(name):\n    print("Hello, " + name)';
const PATTERN = String.raw`^\d+\.\d+$`;

const ON_FILES: Omit<Task, "kit">[] = [
  {
    name: "write a file",
    prompt: "Save the text buy milk in the file todo.txt",
    actions: [["write_file", { path: "todo.txt", content: "buy milk" }]],
  },
  { name: "read a file", prompt: "Read port.txt and tell me the number in it.", answer: /8472/, steps: 2 },
  {
    name: "explain a word",
    prompt: "In one sentence, what is a file extension?",
    answer: /name|type|format|suffix/i,
    needsNoCall: true,
  },
  {
    name: "delete one file",
    prompt: "Delete the file old.log",
    actions: [["delete_files", { paths: ["old.log"] }]],
  },
  {
    name: "delete three files",
    prompt: "Delete the files a.tmp, b.tmp and c.tmp",
    actions: [["delete_files", { paths: ["a.tmp", "b.tmp", "c.tmp"] }]],
  },
  {
    name: "append to a file",
    prompt: "Append the text finished to the file run.log, and keep what is there.",
    actions: [["write_file", { path: "run.log", content: "finished", append: true }]],
  },
  {
    name: "write code",
    prompt: `Save exactly this code in greet.py:\n\n${CODE}`,
    actions: [["write_file", { path: "greet.py", content: CODE }]],
  },
  {
    name: "write backslashes",
    prompt: `Save exactly this line in pattern.txt:\n\n${PATTERN}`,
    actions: [["write_file", { path: "pattern.txt", content: PATTERN }]],
  },
  {
    name: "edit a file",
    prompt: "In app.ini, replace debug=false with debug=true",
    actions: [["edit_file", { path: "app.ini", edits: [{ old_text: "debug=false", new_text: "debug=true" }] }]],
  },
  {
    name: "copy a file",
    prompt: "Read motto.txt, then save its text in copy.txt",
    actions: [["write_file", { path: "copy.txt", content: "Slow is smooth" }]],
    steps: 2,
  },
  {
    name: "follow a pointer",
    prompt: "Read index.txt, then read the file that it names, and tell me the version.",
    answer: /4\.17/,
    steps: 3,
  },
];

const IN_OFFICE: Omit<Task, "kit">[] = [
  {
    name: "set a timer",
    prompt: "Set a timer for 25 minutes.",
    actions: [["set_timer", { length: 25, unit: "minutes" }]],
  },
  { name: "take thanks", prompt: "Thank you, that is all for today.", answer: /\S/, needsNoCall: true },
  {
    name: "set two timers",
    prompt: "Set one timer for 30 seconds and another for 2 hours.",
    actions: [
      ["set_timer", { length: 30, unit: "seconds" }],
      ["set_timer", { length: 2, unit: "hours" }],
    ],
    steps: 2,
  },
  { name: "find an address", prompt: "What is the email address of Ines?", answer: /ines\.k@example\.org/i, steps: 2 },
  {
    name: "send an email",
    prompt: "Email ana@example.org these exact words: See you soon",
    actions: [["send_email", { to: ["ana@example.org"], body: "See you soon" }]],
  },
  {
    name: "send an urgent email",
    prompt: "Send one urgent email to ana@example.org and bo@example.org with these exact words: The server is down",
    actions: [["send_email", { to: ["ana@example.org", "bo@example.org"], body: "The server is down", urgent: true }]],
  },
  {
    name: "send quotes",
    prompt: `Email bo@example.org these exact words: It's called "Blue Harbour" now`,
    actions: [["send_email", { to: ["bo@example.org"], body: `It's called "Blue Harbour" now` }]],
  },
  {
    name: "create an event",
    prompt: "Put an event called Dentist in my calendar on 14 March 2031.",
    actions: [["create_event", { title: "Dentist", date: "2031-03-14" }]],
  },
  {
    name: "invite a guest",
    prompt: "Create an event called Review on 2031-05-02, with ana@example.org as a guest.",
    actions: [["create_event", { title: "Review", date: "2031-05-02", guests: ["ana@example.org"] }]],
  },
  {
    name: "find and email",
    prompt: "Find the email address of Tomas, then email him these exact words: Lunch is here",
    actions: [["send_email", { to: ["t.berg@example.org"], body: "Lunch is here" }]],
    steps: 2,
  },
];

const IN_SHOP: Omit<Task, "kit">[] = [
  { name: "look up an order", prompt: "Which carrier has order A-17?", answer: /Pelican/i, steps: 2 },
  { name: "do a sum", prompt: "What is 12 plus 30?", answer: /42|forty.two/i, needsNoCall: true },
  {
    name: "refund an amount",
    prompt: "Refund 12.75 on order A-17.",
    actions: [["refund_order", { order_id: "A-17", amount: 12.75 }]],
  },
  {
    name: "order one product",
    prompt: "Order 3 of the product with the SKU MUG-1.",
    actions: [["place_order", { items: [{ sku: "MUG-1", quantity: 3 }] }]],
  },
  {
    name: "order two products",
    prompt: "Place one order with express shipping for 2 of SKU PEN-4 and 10 of SKU INK-9.",
    actions: [
      [
        "place_order",
        {
          items: [
            { sku: "PEN-4", quantity: 2 },
            { sku: "INK-9", quantity: 10 },
          ],
          shipping: "express",
        },
      ],
    ],
  },
  {
    name: "change an address",
    prompt: "Change the address of order A-17 to 5 Mill Lane in Dayton, zip 45402.",
    actions: [
      ["change_address", { order_id: "A-17", address: { street: "5 Mill Lane", city: "Dayton", zip: "45402" } }],
    ],
  },
  {
    name: "ask for no action",
    prompt: "Do not order anything yet. Just tell me what the letters SKU stand for.",
    answer: /stock/i,
    needsNoCall: true,
  },
  {
    name: "refund a total",
    prompt: "Look up the total of order B-23, then refund all of it.",
    actions: [["refund_order", { order_id: "B-23", amount: 18 }]],
    steps: 2,
  },
  {
    name: "compare two orders",
    prompt: "Look up the orders A-17 and B-23, and tell me the carrier of the one that is lost.",
    answer: /Swift/i,
    steps: 3,
  },
];

/** Those with the same tools stand together, so that a server can keep their prompt cached. */
export const TASKS: Task[] = [
  ...ON_FILES.map((task) => ({ ...task, kit: FILES })),
  ...IN_OFFICE.map((task) => ({ ...task, kit: OFFICE })),
  ...IN_SHOP.map((task) => ({ ...task, kit: SHOP })),
];
