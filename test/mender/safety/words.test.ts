import { expect, test } from "vitest";
import {
  isAddressName,
  isConditionGroupName,
  isFilterName,
  isIdName,
  isIncidentalName,
  isNegatingName,
  isSafetyName,
  mayIdentify,
} from "../../../src/mender/safety/field-names.js";
import { ToolRisk } from "../../../src/mender/safety/risk.js";
import { isPathName } from "../../../src/schema/path-fields.js";

const hasEffect = (effect) => (name) => new ToolRisk({ name }, undefined).of({}) === effect;
const [reads, updates, destroys] = ["read", "update", "destroy"].map(hasEffect);

// Every word of every list is spelled out, so that none can go unnoticed.
test.each([
  [
    "a tool that destroys",
    destroys,
    `deleteMany del_key remove_user rm drop-table purge prune destroy clear_cache wipe erase truncate unlink discard trash
     forget flush evict uninstall kill terminate stop close_tab cancel revoke reset revert rollback archive disable
     deactivate bulk_deletion start_removal rmdir expunge git_clean cleanup expire invalidate abort shutdown teardown
     detach suspend ban_user unsubscribe unpublish unregister deregister unassign unset unshare disconnect deprovision
     decommission retire nuke shred scrub redact empty_bin void dismiss kick flushall dropdb deletemany deleteone
     API-delete-a-block browser_close find_and_delete get_then_archive list_remove_item list_clear search_index_drop
     run_cleanup confirm_delete mcp__search__purge findOneAndDelete get_del deleteuser
     REMOVEITEMS purgecache bulkdelete batchdeletedocs`,
    "get_model show_deleted background_remover list_dropdowns update_row list_deleted create_archive add_stop update_stop_loss check_stop_status hubspot-get-archive",
  ],
  [
    "a tool that reads",
    reads,
    `get list_pages ls Read searchCode find_nearest_stop Grep glob get_stop_times search_archive list_trash get_refund
     get_price_drop get_last_update get_delete_marker list_cancel_reasons list_change_requests list_users_and_groups find_and_read findOne
     mcp__github__list_issues github.get_issue`,
    `query get_or_create find_and_ship read_file_and_upload search_replace list_append list_add_item read_write_file
     mailing_list budget_get_x listen getaway mcp__search__index get_and_process`,
  ],
  [
    "a tool that updates",
    updates,
    `updateMany modify edit_rows patch set_flag replace upsert move rename mark_read assign change alter overwrite rewrite
     toggle enable approve reject restart restore transfer refund updateall merge migrate pause resume activate lock unlock
     put_rows updateuser read_modify_write`,
    "get_settings create_issue system_updates",
  ],
  [
    "a filter",
    isFilterName,
    `whereClause having filter row_filters criteria criterion condition conditions predicate predicates labelSelector
     selectors matcher matchers cond clause clauses query search_queries match files_matching`,
    "query_timeout match_case elsewhere",
  ],
  [
    "a field that says where to send",
    (name) => isAddressName(name, "send"),
    `To user_id contacts customer subscribers member channel_name topic group room_id team list_id email toAddresses
     phone_number device_token include_tags`,
    "from_email sender_address reply_to cc_email bcc_address thread_id user_agent name",
  ],
  ["an id", isIdName, "id rowId uuid guid pk sku file_path file", "name valid id_format"],
  ["a field that may say which thing is meant", mayIdentify, "id name issue_number issueKey", "title"],
  ["a group of conditions", isConditionGroupName, "q search rowScope selection constraints", "scope_id target"],
  [
    "a field that selects nothing",
    (name) => isIncidentalName(name, "delete_rows"),
    "reason comment note description explanation justification timeout timeout_ms encoding",
    "comment_id note_ids id",
  ],
  [
    "a field that decides how hard a tool acts",
    isSafetyName,
    "dry_run dryrun preview simulate confirm confirmed force overwrite recursive permanent permanently unsafe yes deleteAll",
    "small workforce",
  ],
  [
    "a field that negates",
    isNegatingName,
    "except exclude exclusions ignore ignored not omit skip unless without deny keep preserve denylist blocklist blacklist",
    "note keeper",
  ],
  [
    "a path",
    isPathName,
    "path filePaths file filename file_name dir dirname directory directories folder cwd workdir key_path xml_file json_file",
    "profile file_text jsonPath jq_path jmesPath xPath field_paths propertyPath attribute_path column_path",
  ],
])("the names of %s", (_, isOne, names, others) => {
  expect(names.split(/\s+/).filter((name) => !isOne(name))).toEqual([]);
  expect(others.split(/\s+/).filter(isOne)).toEqual([]);
});

test.each([
  ["delete_rows", { destructiveHint: true }, "read", "read"],
  ["delete_rows", { readOnlyHint: true, destructiveHint: true }, undefined, "read"],
  ["manage_tabs", { destructiveHint: true }, undefined, "destroy"],
  ["delete_rows", { destructiveHint: false }, undefined, "destroy"],
  ["get_rows", { readOnlyHint: false }, undefined, "write"],
  ["get_rows", { destructiveHint: true }, undefined, "read"],
  ["get_rows", { readOnlyHint: false, destructiveHint: true }, undefined, "read"],
  ["get_rows", {}, "write", "write"],
  ["update_rows", { destructiveHint: true }, "write", "update"],
])("%s with %j and the configured risk %s has the risk %s", (name, annotations, configured, risk) => {
  expect(new ToolRisk({ name, annotations }, configured).of({})).toBe(risk);
});

test.each([
  ["manage", { action: "delete" }, "destroy"],
  ["manage", { operation: "bulkRemove" }, "destroy"],
  ["http", { method: "DELETE" }, "destroy"],
  ["batch", { steps: [{ op: "add" }, { op: "remove" }] }, "destroy"],
  ["search_mail", { actions: ["archive"] }, "destroy"],
  ["manage", { action_type: "update" }, "update"],
  ["list_items", { mode: "append" }, "write"],
  ["http", { method: "PUT" }, "update"],
  ["graph", { mutation: "deleteMany" }, "destroy"],
  ["call_api", { operationId: "deleteUser" }, "destroy"],
  ["call_api", { method: "users/delete" }, "destroy"],
  ["manage", { action: "delete_rows_older_than_the_retention_period" }, "destroy"],
  ["sql", { query_type: "DELETE" }, "destroy"],
  ["dispatch", { tool_name: "delete_rows" }, "destroy"],
  ["list_calls", { tool_name: "delete_rows" }, "read"],
  ["bash", { command: "cat src/clean.ts" }, "write"],
  ["manage", { type: "delete" }, "destroy"],
  ["list_payments", { type: "refund" }, "read"],
  ["manage", { action: "list" }, "write"],
  ["manage", { action: "get_stop_times", title: "delete" }, "write"],
  ["save", { transaction: "cancel" }, "write"],
])("%s called with %j has the effect %s", (name, args, effect) => {
  expect(new ToolRisk({ name }, undefined).of(args)).toBe(effect);
});

test("neither a name nor an action counts as declared, or overrules what is", () => {
  expect(new ToolRisk({ name: "get_next_job" }, undefined).declared).toBeUndefined();
  expect(new ToolRisk({ name: "audit", annotations: { readOnlyHint: true } }, undefined).of({ action: "delete" })).toBe(
    "read",
  );
});
