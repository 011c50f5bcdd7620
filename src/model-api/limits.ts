/** How long calls are held in all. Clients give up on a stream after five minutes without a real event. */
export const LONGEST_HOLD = 240_000;
export const KEEP_ALIVE_AFTER = 10_000;
/** How long the usage and the last event may take after the stop reason. */
export const WAIT_FOR_END = 2000;
export const MAX_HELD_BYTES = 32 * 1024 * 1024;
/** Past this, a stream goes on unread, since its text is kept for a retry. */
export const MAX_READ_BYTES = 128 * 1024 * 1024;

export const MAX_RETRIES = 5;
/** An error may quote all that the model wrote. */
export const MAX_ERROR_BYTES = 1024 * 1024;
