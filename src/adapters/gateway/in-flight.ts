import type { ServerResponse } from "node:http";

/** The replies that have not yet gone out whole. */
export class InFlight {
  readonly #responses = new Set<ServerResponse>();
  #onNoneLeft: (() => void) | undefined;

  get count(): number {
    return this.#responses.size;
  }

  get isDraining(): boolean {
    return this.#onNoneLeft !== undefined;
  }

  add(response: ServerResponse): void {
    if (this.isDraining) endConnectionAfter(response);
    this.#responses.add(response);
    response.on("close", () => {
      this.#responses.delete(response);
      if (this.count === 0) this.#onNoneLeft?.();
    });
  }

  /** Resolves when none is left, or the time is up. */
  drain(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      this.#onNoneLeft = resolve;
      this.#responses.forEach(endConnectionAfter);
      if (this.count === 0) resolve();
      else setTimeout(resolve, milliseconds).unref();
    });
  }
}

/** The client then takes its next request elsewhere. */
function endConnectionAfter(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader("connection", "close");
}
