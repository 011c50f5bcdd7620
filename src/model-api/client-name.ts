/** The official SDKs send the name of their class, which a bundler may have shortened to `ls`, and their language. */
const OFFICIAL_SDK = /^[\w$]+\/(?:JS|Python|Go|Java|Kotlin|Ruby|PHP|C#)\b/;
const LIBRARY =
  /^(?:node|node-fetch|undici|axios|Bun|Deno|Mozilla|Python|python-\w+|Python-urllib|Go-http-client|Java-http-client|okhttp|reqwest|ai|ai-sdk|google-genai-sdk|ollama-(?:js|python))$/;

/** The program that a `User-Agent` names. Undefined if it names only the library that the program sends with. */
export function clientNamedIn(userAgent = ""): string | undefined {
  const name = /^[\w.-]{1,40}/.exec(userAgent)?.[0];
  return name === undefined || OFFICIAL_SDK.test(userAgent) || LIBRARY.test(name) ? undefined : name;
}
