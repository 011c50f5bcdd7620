import { z } from "zod";

/** A tool that lives in memory. One without `read` acts, which here means only that its call is noted. */
export interface MemoryTool {
  description: string;
  input: z.ZodObject;
  /** Throws for what does not exist. */
  read?(args: Record<string, unknown>): unknown;
}

export type Kit = Record<string, MemoryTool>;

const text = z.string();
const count = z.int().min(1).max(1000);

function lookUp(table: Record<string, unknown>, key: unknown): unknown {
  const found = Object.entries(table).find(([name]) => name.toLowerCase() === String(key).toLowerCase());
  if (!found) throw new Error(`${key} was not found`);
  return found[1];
}

const FILE_TEXTS = {
  "port.txt": "8472",
  "motto.txt": "Slow is smooth",
  "index.txt": "The version is in release.txt",
  "release.txt": "4.17",
  "app.ini": "debug=false",
};

export const FILES: Kit = {
  read_file: {
    description: "Gives the text of a file",
    input: z.strictObject({ path: text, max_lines: count.optional() }),
    read: ({ path }) => lookUp(FILE_TEXTS, String(path).replace(/^\.\//, "")),
  },
  write_file: {
    description: "Saves text in a file",
    input: z.strictObject({ path: text, content: text, append: z.boolean().default(false) }),
  },
  edit_file: {
    description: "Replaces pieces of text in a file",
    input: z.strictObject({ path: text, edits: z.array(z.strictObject({ old_text: text, new_text: text })) }),
  },
  delete_files: { description: "Deletes files", input: z.strictObject({ paths: z.array(text) }) },
};

const ADDRESSES = { Ines: "ines.k@example.org", Tomas: "t.berg@example.org" };

export const OFFICE: Kit = {
  find_email: {
    description: "Gives a person's email address",
    input: z.strictObject({ name: text }),
    read: ({ name }) => lookUp(ADDRESSES, name),
  },
  send_email: {
    description: "Sends an email",
    input: z.strictObject({ to: z.array(text), body: text, urgent: z.boolean().default(false) }),
  },
  create_event: {
    description: "Puts an event in the calendar",
    input: z.strictObject({
      title: text,
      date: text.describe("YYYY-MM-DD"),
      guests: z.array(text).default([]),
    }),
  },
  set_timer: {
    description: "Starts a timer",
    input: z.strictObject({ length: count, unit: z.enum(["seconds", "minutes", "hours"]) }),
  },
};

const ORDERS = {
  "A-17": { status: "shipped", total: 42.5, carrier: "Pelican Post" },
  "B-23": { status: "lost", total: 18, carrier: "Swift Cargo" },
};

export const SHOP: Kit = {
  get_order: {
    description: "Gives an order's status, total and carrier",
    input: z.strictObject({ order_id: text }),
    read: ({ order_id }) => lookUp(ORDERS, order_id),
  },
  place_order: {
    description: "Orders products",
    input: z.strictObject({
      items: z.array(z.strictObject({ sku: text, quantity: count })),
      shipping: z.enum(["standard", "express"]).default("standard"),
    }),
  },
  refund_order: { description: "Pays money back", input: z.strictObject({ order_id: text, amount: z.number() }) },
  change_address: {
    description: "Changes where an order goes",
    input: z.strictObject({ order_id: text, address: z.strictObject({ street: text, city: text, zip: text }) }),
  },
};

/** As Chat Completions lists them. */
export function definitionsOf(kit: Kit): object[] {
  return Object.entries(kit).map(([name, { description, input }]) => {
    const { $schema: _version, ...parameters } = z.toJSONSchema(input, { io: "input" });
    return { type: "function", function: { name, description, parameters } };
  });
}
