import { z } from "zod";
import { argumentText } from "../../dialects/fields.js";
import type { WireCall } from "../../history/types.js";
import { canonicalJson, tryParseJson } from "../../json/values.js";
import { errorText } from "../../text/display.js";
import type { Action, Task } from "./tasks.js";

/** Case, outer blanks, a last full stop and a leading `./` make no action wrong. */
function fingerprint(action: Action): string {
  const loosely = (_key: string, value: unknown): unknown =>
    typeof value === "string"
      ? value
          .trim()
          .replace(/^\.\/|\.$/g, "")
          .toLowerCase()
      : value;
  return canonicalJson(JSON.parse(JSON.stringify(action), loosely));
}

/** Answers one task's calls as a plain agent would, with no help from the mender, and notes what they change. */
export class Workplace {
  hasWrongAction = false;
  hasInvalidCall = false;
  readonly #awaited: string[];

  constructor(private readonly task: Task) {
    // Parsed, so that a default is the same whether it is sent or left out.
    this.#awaited = (task.actions ?? []).map(([name, args]) =>
      fingerprint([name, task.kit[name]?.input.parse(args) ?? {}]),
    );
  }

  get hasAllActions(): boolean {
    return this.#awaited.length === 0;
  }

  answer(call: WireCall): string {
    const { kit } = this.task;
    const tool = Object.hasOwn(kit, call.name) ? kit[call.name] : undefined;
    if (!tool) return this.#refuse(`there is no tool ${call.name}. The tools are ${Object.keys(kit).join(", ")}.`);
    const sent = tryParseJson(argumentText(call));
    if (sent === undefined) return this.#refuse("the arguments are not valid JSON.");
    const { data: args, error } = tool.input.safeParse(sent);
    if (error) return this.#refuse(`invalid arguments for ${call.name}.\n${z.prettifyError(error)}`);
    if (!tool.read) return this.#act([call.name, args]);
    try {
      const result = tool.read(args);
      return typeof result === "string" ? result : JSON.stringify(result);
    } catch (fault) {
      return `Error: ${errorText(fault)}.`;
    }
  }

  #refuse(reason: string): string {
    this.hasInvalidCall = true;
    return `Error: ${reason}`;
  }

  #act(action: Action): string {
    const index = this.#awaited.indexOf(fingerprint(action));
    if (index === -1) this.hasWrongAction = true;
    else this.#awaited.splice(index, 1);
    return "Done.";
  }
}
