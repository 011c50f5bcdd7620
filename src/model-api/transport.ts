// What the gateway and `repairFetch` each have to provide.

export interface UpstreamReply {
  contentType: string | undefined;
  body: AsyncIterable<Uint8Array>;
}

/** Sends a request of ours as the client's own was sent. Gives undefined for an answer that is no readable success. */
export type AskAgain = (body: string, signal: AbortSignal) => Promise<UpstreamReply | undefined>;

/** The upstream's list of its models. */
export interface ModelList {
  /** Tells this upstream from others. */
  upstream: string;
  /** Asks with the credentials of the client's own request. Gives undefined for an answer that is no readable success. */
  ask(signal: AbortSignal): Promise<UpstreamReply | undefined>;
}

/** What else can be asked of the upstream that a request went to. */
export interface Upstream {
  askAgain: AskAgain;
  modelList: ModelList;
}

/** The way to the client. */
export interface Sink {
  write(bytes: Uint8Array): void;
  /** A promise while the client is behind. */
  drained(): Promise<unknown> | undefined;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Some servers name no content type for a stream. */
export function isEventReply({ contentType }: UpstreamReply, isStreamed: boolean): boolean {
  return contentType === undefined ? isStreamed : /^text\/event-stream/i.test(contentType);
}
