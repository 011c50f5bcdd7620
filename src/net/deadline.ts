/** Like `AbortSignal.timeout`, whose signal Node 20 collects as garbage once only `AbortSignal.any` refers to it. */
export function abortsAfter(milliseconds: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds).unref();
  return controller.signal;
}
