// The two hosts of the trial. Each is a network namespace, and the link between them leads nowhere else.
import { execFileSync } from "node:child_process";

export const SERVER = "192.0.2.1";
export const CLIENTS = Array.from({ length: 16 }, (_, index) => `192.0.2.${10 + index}`);

const ip = (...args) => execFileSync("ip", args.map(String));

function bringUp(device, addresses) {
  for (const address of addresses) ip("address", "add", `${address}/24`, "dev", device);
  ip("link", "set", device, "up");
}

/** For the server's namespace. `pid` is a process in the clients'. */
export function linkTo(pid) {
  ip("link", "add", "server", "type", "veth", "peer", "name", "clients", "netns", pid);
  bringUp("server", [SERVER]);
}

export const joinAsClients = () => bringUp("clients", CLIENTS);
