// What the gateway and `repairFetch` each have to provide.

/** A client's request for a model's reply. */
export interface IncomingRequest {
  /** The upstream's. */
  origin: string;
  /** With its query. */
  path: string;
  body: Uint8Array;
  header(name: string): string | undefined;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
}

/** A request to the upstream, with the headers of the client's. */
export interface OutgoingRequest {
  method: string;
  path: string;
  body: Uint8Array | undefined;
  /** Set for a request of our own, which follows no redirect. */
  own?: { withoutHeaders: string[]; signal: AbortSignal };
}

export interface UpstreamReply {
  status: number;
  contentType: string | undefined;
  isCompressed: boolean;
  read(): AsyncIterable<Uint8Array>;
  discard(): Promise<unknown>;
}

export type Send<Reply extends UpstreamReply = UpstreamReply> = (request: OutgoingRequest) => Promise<Reply>;

/** The way to the client. */
export interface Sink {
  write(bytes: Uint8Array): void;
  /** A promise while the client is behind. */
  drained(): Promise<unknown> | undefined;
}

/** What the client is to get. */
export interface Delivery<Reply> {
  /** Gives the status and the headers. */
  reply: Reply;
  /** Set when an error has become a success: the content type of that. */
  savedAs?: string | undefined;
  /** Writes the body, and rejects only if the upstream's does. Without it, the reply goes on unread. */
  writeBody?: ((sink: Sink) => Promise<void>) | undefined;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
