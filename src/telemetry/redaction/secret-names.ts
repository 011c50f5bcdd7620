import { wordsOf } from "../../text/words.js";

const anyOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** These name a secret wherever they stand in a name, unless a later word is in `ABOUT`. */
const PLAIN_ENDING = /(?:pass(?:word|wd|phrase|code)|(?:api|secret|private|access)key)$/;
/** These have other meanings too, as in `token_budget` or `auth_flow`, so they must end the name. */
const SECRET_ENDING = /(?:secret|token|credential|authorization|cookie|(?:require|store|key|db|ssh)pass)$/;
const SECRET_WORDS = anyOf(
  "pass pw pwd pin otp totp auth jwt bearer cvv cvc dsn passwords secrets credentials creds cookies",
);
/** Words that may follow a secret's name without changing what it holds. */
const QUALIFIERS = anyOf(`
  v value hash id string str header confirm confirmation again repeat pem base b hex json raw plain plaintext encrypted
  new old current previous backup primary secondary default admin ro rw readonly
  prod production dev development stage staging test qa uat sandbox live local ci`);
/** Words after a secret's name that make the value a fact about the secret, as in `password_file`. */
const ABOUT = anyOf(`
  file files path dir url uri endpoint name names arn ref env var source stdin command cmd helper provider manager store
  type kind mode method format algorithm prefix pattern regex policy rules length len size count limit min max budget
  usage strength score attempts expiry expires expiration ttl timeout age days seconds at date time changed updated
  enabled disabled required valid visible set reset hint label prompt message error help placeholder title description
  field input selector form button link page email username user scope scopes status authentication location param`);
const KEY_OWNERS = anyOf(`
  api access secret private priv signing encryption decryption license licence master ssh gpg pgp auth account service
  app application client consumer subscription admin deploy hmac aes jwt webhook servicerole shared preshared recovery`);
/** Services whose `key` is a credential. Those whose keys name things, such as S3, Redis and Jira, are not listed. */
const SERVICES = anyOf(`
  openai anthropic claude gemini google deepseek mistral cohere groq openrouter perplexity together fireworks xai hf
  huggingface replicate elevenlabs pinecone tavily brave serper serpapi exa firecrawl stripe paypal twilio sendgrid
  mailgun mailchimp resend postmark github gitlab slack discord telegram notion airtable aws azure gcp cloudflare
  heroku vercel supabase firebase algolia datadog sentry mapbox npm pypi`);
const ORDINARY_KEY_OWNERS = anyOf(`
  primary foreign unique composite sort order partition range hash shard row column group index lookup cache object file
  idempotency dedup routing issue parent translation public publishable hot modifier`);
/** As arguments, `s3_key` and `project_key` name things. As environment variables they are often credentials. */
const AMBIGUOUS_KEY_OWNERS = anyOf("s redis storage project");
/** Tokens that only say where a listing goes on, or that are a model's own. */
const ORDINARY_TOKEN_OWNERS = anyOf("page next pagination continuation sync progress eos bos pad unk stop max per");
const MAY_BE_SECRET = /pass|pw|secret|token|key|cred|auth|cookie|pin|otp|jwt|bearer|cv[vc]|dsn|mnemonic|phrase/i;
const GENERATED = /^(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[\w+=-]{20,200}$/;
const WIDGETS = /\b(?:field|input|text ?box|box|text|area|entry|required)\b/g;

interface Clues {
  /** The name is in capitals, as an environment variable's is. */
  isVariable: boolean;
  /** The value is a long run of letters and digits. */
  isGenerated: boolean;
}

/** Whether the word at `index` and the one before it name a secret: `plainly`, or `at the end` of a name only. */
function readWord(
  words: string[],
  index: number,
  { isVariable, isGenerated }: Clues,
): "plainly" | "at the end" | undefined {
  const [word = "", owner = ""] = [words[index], words[index - 1]];
  // `openAIKey` and `service_role_key` spell their owner in two words.
  const ownsSecrets = [owner, `${words[index - 2]}${owner}`].some((name) => KEY_OWNERS.has(name) || SERVICES.has(name));
  if (PLAIN_ENDING.test(word) || word === "mnemonic") return "plainly";
  if (word === "phrase") return /^(?:pass|seed|recovery)$/.test(owner) ? "plainly" : undefined;
  if (word === "tokens") return /^(?:access|auth|api|refresh)$/.test(owner) ? "at the end" : undefined;
  if (word === "key" || word === "keys") {
    if (ownsSecrets) return "plainly";
    const isLikely = isVariable || (isGenerated && !AMBIGUOUS_KEY_OWNERS.has(owner));
    const isOwned = isLikely && word === "key" && owner !== "" && !ORDINARY_KEY_OWNERS.has(owner);
    return isOwned || SERVICES.has(words[index + 1] ?? "") ? "at the end" : undefined;
  }
  if (word === "token" && ORDINARY_TOKEN_OWNERS.has(owner)) return undefined;
  if (SECRET_ENDING.test(word)) return ownsSecrets || (isVariable && owner !== "") ? "plainly" : "at the end";
  return SECRET_WORDS.has(word) || (word.endsWith("key") && SERVICES.has(word.slice(0, -3))) ? "at the end" : undefined;
}

/**
 * `api_key`, `password_new`, `stripeKey` and `SHOP_KEY` hold secrets; `max_tokens`, `sort_key` and `password_file` do
 * not. The key of an owner that we do not know, as in `acme_key`, is a secret if its value looks generated.
 */
export function isSecretName(name: string, value?: unknown): boolean {
  if (!MAY_BE_SECRET.test(name)) return false;
  const words = wordsOf(name.slice(-200))
    .map((word) => word.replace(/\d+$/, ""))
    .filter(Boolean);
  const clues = {
    isVariable: /^[A-Z\d_]+$/.test(name),
    isGenerated: typeof value === "string" && value.length <= 200 && GENERATED.test(value),
  };
  let isAtEnd = true;
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index] as string;
    const reading = readWord(words, index, clues);
    if (reading === "plainly" || (reading && isAtEnd)) return true;
    if (ABOUT.has(word)) return false;
    isAtEnd &&= QUALIFIERS.has(word) || SERVICES.has(word);
  }
  return false;
}

/** Keys whose value says what a sibling holds, as in `{ element: "Password field", text: "…" }`. */
export const LABEL_KEYS = "name|key|id|type|label|field|element|selector|locator|target|placeholder|header|variable";
export const LABELLED_KEYS = "value|text|input|keys";

/** Whether a form field's label or selector, such as `API key input on the settings page`, asks for a secret. */
export function isSecretLabel(label: string): boolean {
  if (label.length > 200 || !MAY_BE_SECRET.test(label)) return false;
  const phrases = wordsOf(label)
    .join(" ")
    .replace(WIDGETS, "")
    .split(/ (?:for|on|in|of|to|with) /);
  return isSecretName(label) || phrases.some((phrase) => isSecretName(phrase));
}
