import { open } from "../../../helpers/schemas.js";

export const names = {
  "match-tool-name": {
    schema: open({}),
    tools: ["find_files", "mcp__wiki__search", "run", "live__run", "getUser", "get_user", "a__list", "b__list"],
    repairs: [
      ...[
        "FindFiles",
        "functions.find_files:0",
        "functions_find_files_1",
        "find_files<|channel|>commentary",
        "`find_files`",
        "find_files()",
        "find_filesfind_files",
        "mcp__disk__find_files",
      ].map((name) => [name, "find_files"]),
      ["search", "mcp__wiki__search"],
      ["wiki__search", "mcp__wiki__search"],
    ],
    refuses: [
      ...[
        "find_file",
        "find_files_2",
        "force_find_files",
        "mcp__mail__search",
        "staging__run",
        "GET_USER",
        "list",
        "",
      ].map((name) => [name, "unknown-tool"]),
      [`${"a.".repeat(200)}find_files`, "unknown-tool"],
    ],
  },
};
