import type { StreamEvent } from "../dialects/framing.js";
import { HoldingQueue } from "../dialects/holding-queue.js";
import type { EventFacts } from "../dialects/types.js";
import type { ScanOptions } from "../leaks/scanning/scanner.js";
import { KEEP_ALIVE_AFTER, LONGEST_HOLD } from "./limits.js";
import type { Sink } from "./transport.js";

/** The events on their way to a client. It keeps the client waiting while some are held, but not for ever. */
export class Outbox {
  readonly held: HoldingQueue<StreamEvent>;
  heldBytes = 0;
  /** What is about to be written, so that one chunk from upstream makes one for the client. */
  #ready: Uint8Array[] = [];
  #clocks: NodeJS.Timeout[] = [];

  constructor(
    private readonly sink: Sink,
    scan: ScanOptions | undefined,
    private readonly keepAlive: () => Uint8Array,
    private readonly onTimeUp: () => void,
  ) {
    this.held = new HoldingQueue(scan);
  }

  add(event: StreamEvent, facts: EventFacts): void {
    this.heldBytes += event.bytes.length;
    this.held.add(event, facts, this.#release);
  }

  readonly #release = ({ bytes }: StreamEvent): void => {
    this.pass(bytes);
    this.heldBytes -= bytes.length;
    // The client has heard from us, so whatever is held next has its own four minutes.
    this.#stopClocks();
  };

  pass(bytes: Uint8Array): void {
    this.#ready.push(bytes);
  }

  /** Holds nothing more. The held events go as they came, or `rewritten` in their place. */
  releaseAll(rewritten?: Uint8Array[]): void {
    const held = this.held.takeAll();
    this.#ready = this.#ready.concat(rewritten ?? held.map(({ bytes }) => bytes));
    this.heldBytes = 0;
    this.#stopClocks();
  }

  flush(): void {
    const parts = this.#ready;
    if (parts.length === 0) return;
    this.#ready = [];
    this.sink.write(parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts));
  }

  /** The client has to wait. The clocks run from the first time that this is said. */
  startClocks(): void {
    if (this.#clocks.length > 0) return;
    this.#clocks = [
      setInterval(() => this.sink.write(this.keepAlive()), KEEP_ALIVE_AFTER),
      setTimeout(this.onTimeUp, LONGEST_HOLD),
    ];
  }

  #stopClocks(): void {
    while (this.#clocks.length > 0) clearTimeout(this.#clocks.pop());
  }
}
