import { z } from "zod";
import { callback, checkOptions } from "../mender/options.js";
import type { MendResult } from "../mender/types.js";
import { warnOnce } from "../mender/warnings.js";
import type { Receipt } from "../pipeline/recording.js";
import { errorText } from "../text/display.js";
import { storeOptions } from "./options.js";
import { Recorder } from "./recorder.js";
import { storedCalls } from "./store/call-queries.js";
import { StoreConnection } from "./store/connection.js";
import { pairStats, ruleStats } from "./store/count-queries.js";
import { storeFile } from "./store/database.js";
import { type PromptStats, promptStats } from "./store/prompt-queries.js";
import { failedReplyStats } from "./store/reply-queries.js";
import type {
  CallEvent,
  CallFilter,
  FailedReplyStats,
  Filter,
  PairStats,
  RuleStats,
  StoredCall,
  StoreOptions,
} from "./types.js";

export type { PromptStats } from "./store/prompt-queries.js";
export type { CallEvent, CallFilter, FailedReplyStats, Filter, PairStats, RuleStats, StoredCall } from "./types.js";

export interface OpenStoreOptions extends StoreOptions {
  onWarning?: ((message: string) => void) | undefined;
}

export interface Store {
  /** Counts a call. It fits `onResult` as it is. */
  record(event: CallEvent): void;
  /** Records how the tool answered a recorded call: pass its failure, or nothing for a success. */
  settle(result: MendResult, error?: unknown): void;
  stats(filter?: Filter): { pairs: PairStats[]; rules: RuleStats[] };
  /** How full each model's prompts are, and how its calls went by prompt size. The filter's `tool` is ignored. */
  prompts(filter?: Filter): PromptStats[];
  /** The requests that brought no usable reply, by model, server and cause. */
  failedReplies(filter?: Filter): FailedReplyStats[];
  /** Stored calls, newest first; 100 unless `limit` says otherwise. */
  calls(filter?: CallFilter): StoredCall[];
  /** Writes what is waiting. Optional: that also happens shortly after each call and at exit. */
  close(): Promise<void>;
}

const openStoreOptions = z.strictObject({ ...storeOptions, onWarning: callback.optional() });

const time = z.union([z.date(), z.number()], "expected a Date or milliseconds since 1970").optional();
const name = z.string().optional();
const countFilter = z.strictObject({ model: name, server: name, tool: name, since: time, until: time });
const callFilter = countFilter.extend({
  outcome: z.enum(["valid", "repaired", "rejected", "tolerated", "unchecked"]).optional(),
  rule: name,
  limit: z.int().min(0).optional(),
});

/**
 * Opens the store that the proxy and the CLI use. Recording never throws; a query throws when the store is unreadable.
 *
 * @example
 * const store = openStore();
 * const mender = createMender({ tools, onResult: store.record });
 */
export function openStore(options: OpenStoreOptions = {}): Store {
  checkOptions(openStoreOptions, options, "openStore");
  const warn = warnOnce(options.onWarning);
  const recorder = new Recorder(options, warn);
  const reader = new StoreConnection(storeFile(options.home));
  const receipts = new WeakMap<MendResult, Receipt>();
  return {
    record(event) {
      try {
        receipts.set(event.result, recorder.record(event));
      } catch (error) {
        warn(`record expects { call, result }: ${errorText(error)}`, "record");
      }
    },
    settle: (result, error) =>
      receipts.get(result)?.settle(error === undefined || error === null ? undefined : errorText(error)),
    stats(filter = {}) {
      checkOptions(countFilter, filter, "stats");
      recorder.spool?.flush(true);
      return { pairs: pairStats(reader, filter), rules: ruleStats(reader, filter) };
    },
    prompts(filter = {}) {
      checkOptions(countFilter, filter, "prompts");
      recorder.spool?.flush(true);
      return promptStats(reader, filter);
    },
    failedReplies(filter = {}) {
      checkOptions(countFilter, filter, "failedReplies");
      recorder.spool?.flush(true);
      return failedReplyStats(reader, filter);
    },
    calls(filter = {}) {
      checkOptions(callFilter, filter, "calls");
      recorder.spool?.flush(true);
      return Array.from(storedCalls(reader, { ...filter, limit: filter.limit ?? 100 }), ({ call }) => call);
    },
    close() {
      reader.close();
      return recorder.close();
    },
  };
}
