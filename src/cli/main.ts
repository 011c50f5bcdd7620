#!/usr/bin/env node
import { Command, Option } from "commander";
import { TEXT_CALLS } from "../leaks/options.js";
import { MODES } from "../pipeline/options.js";
import { errorText } from "../text/display.js";
import {
  addHost,
  addUpstream,
  parseCount,
  parseHost,
  parseOnlyUpstream,
  parsePort,
  parseRetries,
  parseSize,
  parseTime,
  parseUrl,
} from "./flag-values.js";
import { log } from "./io/log.js";
import { VERSION } from "./version.js";

// Each command's code is loaded only when it runs, since the proxy's start-up is part of a client's.

const dashes = process.argv.indexOf("--");
const takesServer = dashes !== -1 && ["proxy", "replay"].includes(process.argv[2] ?? "");
const serverCommand = takesServer ? process.argv.slice(dashes + 1) : [];

function fail(message: string): void {
  const reason = message.replace(/^error: /, "").trim();
  log(reason.replaceAll("\n", " "));
}

const program = new Command("toolmend")
  .description(
    "Validates a model's tool calls, repairs what has one sensible reading, explains the rest and counts it all.",
  )
  .version(VERSION)
  .enablePositionalOptions()
  .configureOutput({ outputError: fail });

const CONFIG_FOR_HOME = new Option("--config <file>", "a config that names the data folder");

const LOGS = new Option("--logs [path...]", "use agents' logs in place of the store (default: those on this machine)");

function withProxyOptions(command: Command): Command {
  return withServingOptions(
    command.option(
      "--model <name>",
      "the name to count the model under (default: TOOLMEND_MODEL where the proxy runs)",
    ),
  );
}

function withGatewayOptions(command: Command): Command {
  return withServingOptions(command)
    .option("--retries <count>", "how often to ask again for a call that cannot be repaired (default: 1)", parseRetries)
    .addOption(
      new Option("--text-calls <which>", "the calls to recover from a reply's text (default: marked)").choices(
        TEXT_CALLS,
      ),
    )
    .option(
      "--window <tokens>",
      "the model's context window, such as 128k (default: as the upstream lists it)",
      parseSize,
    )
    .option("--mask-above <tokens>", "past this size, replace old tool results by one-line stubs", parseSize)
    .option("--reset-above <tokens>", "past this size, replace all but the newest steps by a handoff", parseSize);
}

function withServingOptions(command: Command): Command {
  return command
    .addOption(new Option("--mode <mode>", "what becomes of invalid calls (default: repair)").choices(MODES))
    .option("--config <file>", "options, as JSON or an ES module")
    .addOption(new Option("--store <what>", "what to keep (default: calls)").choices(["calls", "counts", "off"]))
    .option("--verbose", "write a line to stderr for each repaired or rejected call");
}

function withFilter(command: Command): Command {
  return command
    .option("--model <name>", "only this model")
    .option("--server <name>", "only this server")
    .option("--tool <name>", "only this tool")
    .option("--since <time>", "from this time on: 30m, 24h, 7d, 2w or an ISO date", parseTime)
    .option("--until <time>", "up to this time", parseTime);
}

withGatewayOptions(program.command("run"))
  .description("run an agent with its tool calls repaired, and say at the end what was")
  .usage("[options] -- AGENT...")
  .argument("[agent...]")
  .passThroughOptions()
  .option("--upstream <url>", "the model's API (default: the one that the agent would use)", parseOnlyUpstream)
  .action(async (words: string[], flags) => (await import("./run.js")).run(words, flags));

withGatewayOptions(program.command("gateway"))
  .description("repair the calls of any program that is pointed at it, in front of a model's API")
  .option(
    "--upstream <url>",
    "the API to stand in front of, such as http://localhost:11434/v1; repeat it as NAME=URL to serve each under /NAME",
    addUpstream,
  )
  .option("--listen <port>", "the port; 0 takes any free one", parsePort, 4141)
  .option(
    "--host <address>",
    "the address to listen on; beyond loopback, --store is counts by default",
    parseHost,
    "127.0.0.1",
  )
  .option("--allow-host <name...>", "names by which clients call the gateway, besides its address", addHost)
  .action(async (flags) => (await import("./gateway.js")).gateway(flags));

program
  .command("check")
  .description("try your server's models on short tasks, alone and with toolmend, and name faults of the set-up")
  .requiredOption("--upstream <url>", "a Chat Completions API, such as http://localhost:11434/v1", parseUrl)
  .option("--model <name...>", "the models to try (default: the server's only one)")
  .option("--key-env <variable>", "the environment variable that holds the server's key (default: no key is sent)")
  .option("--json", "print JSON")
  .action(async (flags) => (await import("./check.js")).check(flags));

withProxyOptions(program.command("proxy"))
  .description("repair the calls to an MCP server")
  .usage("[options] -- SERVER_COMMAND...\n       toolmend proxy [options] --listen PORT --url URL")
  .argument("[server...]")
  .passThroughOptions()
  .option("--server <name>", "the name to count the server under (default: the one that it reports)")
  .option("--default-home <folder>", "the data folder when TOOLMEND_HOME is not set")
  .option("--listen <port>", "serve Streamable HTTP on this port", parsePort)
  .option("--url <url>", "the HTTP server to stand in front of", parseUrl)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--allow-origin <origin...>", "web origins that may call, besides this machine's")
  // Without `--` before it, the server's command may hold a `--` of its own.
  .action(async (words: string[], flags) =>
    (await import("./proxy.js")).proxy(
      words.length > 0 && takesServer ? [...words, "--", ...serverCommand] : [...words, ...serverCommand],
      flags,
    ),
  );

withProxyOptions(program.command("wrap"))
  .description("put the proxy in front of the local servers in a client's config, or list the configs")
  .argument("[client-config]")
  .option("--dry-run", "show the change and write nothing")
  .action(async (file, flags) => (await import("./wrap.js")).wrap(file, flags));

program
  .command("unwrap")
  .description("take the proxy out of a client's config")
  .argument("<client-config>")
  .option("--dry-run", "show the change and write nothing")
  .action(async (file, flags) => (await import("./wrap.js")).unwrap(file, flags));

withFilter(program.command("stats"))
  .description("show which models and tools fail, worst first")
  .addOption(LOGS)
  .addOption(
    new Option("--by <group>", "what to group by")
      .choices(["pair", "model", "tool", "server", "cause", "rule", "context"])
      .default("pair"),
  )
  .addOption(new Option("--json", "print JSON").conflicts("csv"))
  .option("--csv", "print CSV")
  .addOption(CONFIG_FOR_HOME)
  .action(async (flags) => (await import("./stats.js")).stats(flags));

withFilter(program.command("replay"))
  .description("judge stored failures, or the calls in logs, under today's rules")
  .usage("[options] [LOG...] [-- SERVER_COMMAND...]")
  .argument("[log...]", "files, folders, or - for standard input")
  .option("--logs", "with no LOG, read the logs of the agents on this machine")
  .option("--tools <file>", "tool definitions, as JSON")
  .option("--config <file>", "the options to try")
  .option("--json", "print JSON")
  .option("--summary", "print the totals alone")
  .option("--execute", "send the repaired calls of read-only tools to the server after --")
  .option("--allow-writes", "with --execute, also those of other tools")
  .option("--fail-on-regression", "exit with 1 when a call fares worse than recorded or expected")
  .action(async (logs, flags) => (await import("./replay.js")).replay(logs, serverCommand, flags));

program
  .command("dashboard")
  .addOption(LOGS)
  .description("serve a local page of the counts and stored calls")
  .option("--port <port>", "the port on 127.0.0.1 (default: the same one each time, if it is free)", parsePort)
  .addOption(CONFIG_FOR_HOME)
  .action(async (flags) => (await import("./dashboard.js")).dashboard(flags));

withFilter(program.command("suggest"))
  .description("print a config that would remove the most failures, with its evidence")
  .addOption(LOGS)
  .option("--config <file>", "the config in use, to build on")
  .option("--min-evidence <count>", "leave out what fewer calls support", parseCount, 1)
  .option("--json", "print the evidence as JSON too")
  .action(async (flags) => (await import("./suggest.js")).suggest(flags));

withFilter(program.command("export"))
  .description("print stored failures as JSON Lines")
  .addOption(LOGS)
  .addOption(
    new Option(
      "--format <format>",
      "fixtures for replay, or pairs for fine-tuning: trl has arguments as objects, preference as text",
    )
      .choices(["fixtures", "trl", "preference"])
      .default("fixtures"),
  )
  .option("--config <file>", "the config in use, which fixtures carry along")
  .action(async (flags) => (await import("./export.js")).exportCalls(flags));

program
  .command("handoff")
  .description("print where the conversation in a log stands, as Markdown to start a fresh one with")
  .argument("<log>", "an agent's log, or - for standard input")
  .action(async (log) => (await import("./handoff.js")).handoff(log));

program
  .command("correct")
  .description("enter the right arguments for a stored call, or show it")
  .argument("<id>", "the number that replay and the dashboard show", parseCount)
  .argument("[arguments]", "a JSON object, or - for standard input")
  .option("--remove", "remove the call's correction")
  .addOption(CONFIG_FOR_HOME)
  .action(async (id, text, flags) => (await import("./correct.js")).correct(id, text, flags));

try {
  await program.parseAsync(takesServer ? process.argv.slice(0, dashes) : process.argv);
} catch (error) {
  fail(errorText(error));
  process.exitCode = 1;
}
