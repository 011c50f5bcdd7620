import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../json/values.js";
import { asObject } from "../../json/values.js";
import type { Said } from "../../leaks/find-leak.js";
import { scanOptionsFor } from "../../leaks/find-leak.js";
import type { ScanOptions } from "../../leaks/scanning/scanner.js";
import { MAX_PAYLOAD } from "../../mender/snapshot.js";
import { toleranceNote } from "../../mender/tolerance.js";
import { toolSpecsIn } from "../../mender/tool-definition.js";
import type { Toolbox } from "../../mender/toolbox.js";
import type { ToolCall } from "../../mender/types.js";
import type { JudgedLeak } from "../../pipeline/leaked-calls.js";
import { judgeLeak } from "../../pipeline/leaked-calls.js";
import type { JudgedCall, ModelCallPolicy } from "../../pipeline/model-call.js";
import { judgeModelCall } from "../../pipeline/model-call.js";
import type { AdmittedCall, Pipeline } from "../../pipeline/pipeline.js";
import type { Receipts } from "../../pipeline/receipts.js";
import type { MinorFaults } from "../../pipeline/verdict.js";
import type { History } from "./history.js";
import type { CallOptions, Mark, MiddlewareOptions } from "./types.js";
import { MARK_KEY } from "./types.js";

/** Zod takes more than its JSON Schema says, such as a URL with an umlaut, so such faults are left to the SDK. */
const MINOR_FAULTS: MinorFaults = ["bad-format"];

export function hitTokenLimit(finishReason: unknown): boolean {
  return (asObject(finishReason).unified ?? finishReason) === "length";
}

/** Repairs the tool calls of one reply from the model. */
export class Reply {
  /** Set when calls are to be recovered from text. */
  readonly scan: ScanOptions | undefined;
  readonly #toolbox: Toolbox;
  /** Tools that the provider defines, whose schemas we do not see. */
  readonly #providerTools: ReadonlySet<string>;

  constructor(
    readonly pipeline: Pipeline<MiddlewareOptions>,
    private readonly receipts: Receipts,
    private readonly history: History,
    { tools: offered = [], toolChoice, responseFormat }: CallOptions,
    private readonly model: string,
  ) {
    this.#toolbox = pipeline.tools.toolboxFor(toolSpecsIn(offered.filter(({ type }) => type === "function")));
    this.#providerTools = new Set(offered.filter(({ type }) => type !== "function").map(({ name }) => name));
    const { textCalls = "off" } = pipeline.options;
    const mayCall = !this.#toolbox.isEmpty && toolChoice?.type !== "none" && responseFormat?.type !== "json";
    this.scan = mayCall && textCalls !== "off" ? scanOptionsFor(this.#toolbox, textCalls) : undefined;
  }

  isOurs(part: JsonObject): boolean {
    return part.type === "tool-call" && !part.providerExecuted && !this.#providerTools.has(part.toolName as string);
  }

  /** The tool's real name, for the part that announces a streamed call. */
  exactName(name: string): string {
    return this.#providerTools.has(name) ? name : (this.#toolbox.find(name)?.tool.toolName ?? name);
  }

  /** Whether the call may go on before it is known why the model stopped. Some providers give `{}` for a cut-off call. */
  isSurelyWhole({ toolName, input }: JsonObject): boolean {
    const name = toolName as string;
    const result = this.#toolbox.mend(this.#toolbox.find(name), name, input);
    return result.outcome === "valid" && Object.keys(result.arguments).length > 0;
  }

  #judge(call: ToolCall, cutOff?: ModelCallPolicy["cutOff"]): JudgedCall {
    const policy = { mode: this.pipeline.options.mode, minor: MINOR_FAULTS, cutOff };
    return judgeModelCall(call, this.#toolbox.find(call.name), this.#toolbox, policy);
  }

  #admit(judged: JudgedCall): AdmittedCall {
    const { pipeline, history, model } = this;
    return pipeline.admit(judged, history.conversation, { model, server: pipeline.options.server, client: "ai-sdk" });
  }

  /** The parts for the calls that a reply has leaked. If any is rejected, the others are left out, so that none runs. */
  recover(said: Said): { leak: JudgedLeak; calls: JsonObject[] } | undefined {
    const settings = this.scan && {
      policy: this.scan.policy,
      toolbox: this.#toolbox,
      hasHiddenTools: this.#providerTools.size > 0,
      judge: (call: ToolCall) => this.#judge(call),
    };
    const leak = settings && judgeLeak(said, settings, this.pipeline);
    const admitted = leak?.calls.map((judged) => this.#admit(judged)) ?? [];
    if (!leak || this.pipeline.isObserving) return undefined;
    const refused = admitted.filter(({ verdict }) => verdict.action === "refuse");
    const calls = (refused.length > 0 ? refused : admitted).map((call) =>
      this.#partFor(call, {
        type: "tool-call",
        toolCallId: call.call.id,
        toolName: call.call.name,
        input: call.call.arguments,
      }),
    );
    return { leak, calls };
  }

  #partFor(admitted: AdmittedCall, part: JsonObject): JsonObject {
    const { pipeline, history } = this;
    const { verdict, exchange } = admitted;
    const { id, name } = admitted.call;
    const { action, result } = verdict;
    if (action === "send" || result.outcome === "valid" || result.outcome === "unchecked") {
      this.receipts.add(
        history.keyFor(id, name),
        exchange.receipt,
        result.outcome === "rejected" ? undefined : result.arguments,
      );
      return part;
    }
    const key = randomUUID();
    this.receipts.add(key, exchange.receipt);
    const text = typeof part.input === "string" && part.input.length <= MAX_PAYLOAD ? { sent: part.input } : {};
    const marked = (input: string, mark: Omit<Mark, "key">): JsonObject => ({
      ...part,
      toolName: exchange.tool || "unknown",
      input,
      providerMetadata: { ...asObject(part.providerMetadata), [MARK_KEY]: { key, ...text, ...mark } },
    });
    if (result.outcome === "repaired") return marked(JSON.stringify(result.arguments), { note: result.note });
    if (action === "tolerate") return marked(part.input as string, { warning: toleranceNote(result.problems) });

    const refusal = pipeline.refuse(admitted, result);
    // The refusal is not JSON, so the SDK cannot run the tool with it, even one whose schema validates nothing.
    return marked(refusal.text, { refusal });
  }

  /** A reply's parts with its calls mended. Only the last can be the one that was cut off. */
  mendAll(parts: readonly JsonObject[], isCutOff: boolean): JsonObject[] {
    const last = parts.findLast((part) => this.isOurs(part));
    return parts.map((part) => {
      if (!this.isOurs(part)) return part;
      const call = { name: part.toolName as string, arguments: part.input, id: part.toolCallId as string };
      return this.#partFor(
        this.#admit(this.#judge(call, isCutOff ? (part === last ? "last" : "earlier") : undefined)),
        part,
      );
    });
  }
}
