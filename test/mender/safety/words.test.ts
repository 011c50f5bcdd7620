import { expect, test } from "vitest";
import {
  isConditionGroupName,
  isFilterName,
  isIncidentalName,
  isNegatingName,
  isSafetyName,
} from "../../../src/mender/safety/field-names.js";
import { actsOnMatches, riskOf } from "../../../src/mender/safety/risk.js";
import { isPathName } from "../../../src/schema/path-fields.js";

const destroys = (name) => riskOf({ name }, undefined) === "destroy";
const updates = (name) => actsOnMatches(name, "write");

// Every word of every list is spelled out, so that none can go unnoticed.
test.each([
  [
    "a tool that destroys",
    destroys,
    `deleteMany del_key remove_user rm drop-table purge prune destroy clear_cache wipe erase truncate unlink discard trash
     forget flush evict uninstall kill terminate stop close_tab cancel revoke reset revert rollback archive disable
     deactivate bulk_deletion start_removal rmdir expunge git_clean cleanup expire invalidate abort shutdown teardown
     detach suspend ban_user unsubscribe unpublish unregister deregister unassign unset unshare disconnect deprovision
     decommission retire nuke shred scrub redact empty_bin void dismiss kick flushall dropdb deletemany deleteone`,
    "get_model list_dropdowns update_row list_deleted",
  ],
  [
    "a tool that updates",
    updates,
    `updateMany modify edit_rows patch set_flag replace upsert move rename mark_read assign change alter overwrite rewrite
     toggle enable approve reject restart restore transfer refund updateall`,
    "get_settings create_issue",
  ],
  [
    "a filter",
    isFilterName,
    `whereClause having filter row_filters criteria criterion condition conditions predicate predicates labelSelector
     selectors matcher matchers cond clause clauses query search_queries match files_matching`,
    "query_timeout match_case elsewhere",
  ],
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
  expect(others.split(" ").filter(isOne)).toEqual([]);
});

test.each([
  ["delete_rows", { destructiveHint: true }, "read", "read"],
  ["delete_rows", { readOnlyHint: true, destructiveHint: true }, undefined, "read"],
  ["manage_tabs", { destructiveHint: true }, undefined, "destroy"],
  ["delete_rows", { destructiveHint: false }, undefined, "destroy"],
  ["get_rows", { readOnlyHint: false }, undefined, "write"],
])("%s with %j and the configured risk %s has the risk %s", (name, annotations, configured, risk) => {
  expect(riskOf({ name, annotations }, configured)).toBe(risk);
});
