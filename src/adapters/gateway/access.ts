import type { IncomingMessage } from "node:http";
import { isForInference } from "../../dialects/index.js";
import { splitQuery } from "../../net/headers.js";
import { hostnameIn, isLoopbackName } from "../../net/loopback.js";

/** Who can reach a gateway. */
export interface Reach {
  /** The address that it listens on. The default is loopback. */
  host?: string | undefined;
  /** Further names by which clients call it. */
  allowedHosts?: readonly string[] | undefined;
}

/** With these, some servers run another method or path than the one that we have judged. */
const OVERRIDES = ["x-http-method-override", "x-http-method", "x-method-override", "x-original-url", "x-rewrite-url"];
/** No segment is empty or starts with a dot, and none has a character that a server may take for a separator. */
const PLAIN_PATH = /^(?:\/[\w:@+~-][\w.:@+~-]*)*\/?$/;
/** What clients encode in a model's name: `/`, `:`, `@` and `+`. */
const ENCODED_IN_NAME = /%(?:2F|3A|40|2B)/gi;

/** A gateway on loopback that has a name is behind a proxy, which others reach. */
export function isBeyondLoopback({ host = "localhost", allowedHosts = [] }: Reach): boolean {
  return ![host, ...allowedHosts].every(isLoopbackName);
}

/** Which requests a gateway takes. Each method gives the reason for a refusal, or undefined. */
export class Access {
  readonly #isShared: boolean;
  readonly #names: Set<string | undefined>;

  constructor(reach: Reach) {
    const { host = "localhost", allowedHosts = [] } = reach;
    this.#isShared = isBeyondLoopback(reach);
    this.#names = new Set([host, ...allowedHosts].map(hostnameIn));
  }

  /** Any name but our own may be a web page's DNS rebinding. */
  refusalOfSender({ headers: { host, origin }, socket }: IncomingMessage): string | undefined {
    const isOwn = (header: string | undefined): boolean => {
      const name = hostnameIn(header);
      if (name === undefined) return false;
      return (
        isLoopbackName(name) ||
        this.#names.has(name) ||
        name === hostnameIn(socket.localAddress?.replace(/^::ffff:/, ""))
      );
    };
    if (isOwn(host) && (origin === undefined || isOwn(origin))) return undefined;
    return this.#isShared
      ? "this Host or Origin is not one of the gateway's names; --allow-host adds one"
      : "the gateway serves programs on this machine only, and this Host or Origin is another's";
  }

  /** `endpoint` is what follows the upstream's own address. */
  refusalOfEndpoint({ method = "GET", headers }: IncomingMessage, endpoint: string): string | undefined {
    if (!this.#isShared) return undefined;
    const [path] = splitQuery(endpoint);
    // The upstream may read the path as it is or decoded, so it has to pass both ways.
    const decoded = path.replace(ENCODED_IN_NAME, decodeURIComponent);
    const isRelayed =
      PLAIN_PATH.test(decoded) &&
      isForInference(method, path) &&
      isForInference(method, decoded) &&
      !OVERRIDES.some((name) => name in headers);
    return isRelayed
      ? undefined
      : "beyond loopback, the gateway relays only inference, token counts, embeddings and model information";
  }
}
