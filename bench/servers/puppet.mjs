// A model of one layer whose weights are set here, so that a real server can be made to parse a scripted reply.
// Its one attention head finds the cue of highest rank in the prompt. Its output matrix is a table of next tokens.
import { ggufOf } from "./gguf.mjs";

const WIDTH = 128;
/** Two axes of the embedding: one that every token has, and one for the tokens that the script does not name. */
const [ALWAYS, ORDINARY] = [0, 1];
/** The slowest rotary dimension, in which a token's position makes no difference. */
const STILL = WIDTH - 1;
const END = "<|im_end|>";
const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4 };

const matrix = (rows, columns = WIDTH) => Array.from({ length: rows }, () => new Float32Array(columns));

/** GPT-2's tokenizer spells each byte as a visible character. */
function byteTokens() {
  let unused = 256;
  const isVisible = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(isVisible(byte) ? byte : unused++));
}

/** Pairs of letters, which halve an agent's long prompt. `Ġ` is a space. */
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const MERGES = ["Ġ", ...LETTERS].flatMap((first) => LETTERS.map((second) => [first, second]));

function weightsFor(script, vocabulary, named) {
  const axisOf = (token) => (named.includes(token) ? 2 + named.indexOf(token) : ORDINARY);
  if (2 + named.length + script.length > WIDTH) throw new Error("the script is too long for the puppet");
  const [embedding, output] = [matrix(vocabulary.length), matrix(vocabulary.length)];
  const [query, key, value, mix] = [matrix(WIDTH), matrix(WIDTH), matrix(WIDTH), matrix(WIDTH)];
  for (const [id, token] of vocabulary.entries()) for (const axis of [ALWAYS, axisOf(token)]) embedding[id][axis] = 1;
  query[STILL][ALWAYS] = 1;
  for (const [line, { cue, rank, says }] of script.entries()) {
    const chosenAxis = 2 + named.length + line;
    key[STILL][axisOf(cue)] = 3 * rank;
    value[line][axisOf(cue)] = 1 / 8;
    mix[chosenAxis][line] = 1;
    for (const [at, token] of [...says, END].entries()) {
      const row = output[vocabulary.indexOf(token)];
      row[axisOf(says[at - 1])] = 10;
      // A later token of this reply may be the first of another.
      row[chosenAxis] = at === 0 ? 5 : 4;
    }
  }
  // Every reply has the end token, so as a first token it must lose to the reply's own.
  output[vocabulary.indexOf(END)][ORDINARY] = 9;
  const ones = new Float32Array(WIDTH).fill(1);
  return {
    token_embd: embedding,
    output_norm: ones,
    output,
    "blk.0.attn_norm": ones,
    "blk.0.attn_q": query,
    "blk.0.attn_k": key,
    "blk.0.attn_v": value,
    "blk.0.attn_output": mix,
    "blk.0.ffn_norm": ones,
    "blk.0.ffn_gate": matrix(32),
    "blk.0.ffn_up": matrix(32),
    "blk.0.ffn_down": matrix(WIDTH, 32),
  };
}

/** The model file for a script: a list of `{ cue, rank, says }`, where `says` is a list of tokens, none of them twice. */
export function puppetFor(script, chatTemplate) {
  const named = [...new Set(script.flatMap(({ cue, says }) => [cue, ...says]))];
  const plain = [...byteTokens(), ...MERGES.map((pair) => pair.join(""))];
  const special = ["<|endoftext|>", END, ...named];
  const vocabulary = [...plain, ...special];
  const settings = {
    "general.architecture": "llama",
    "general.file_type": 0,
    "llama.context_length": 65536,
    "llama.embedding_length": WIDTH,
    "llama.block_count": 1,
    "llama.feed_forward_length": 32,
    "llama.attention.head_count": 1,
    "llama.attention.head_count_kv": 1,
    "llama.attention.layer_norm_rms_epsilon": { float: 1e-6 },
    "llama.rope.freq_base": { float: 1e9 },
    "llama.rope.dimension_count": WIDTH,
    "llama.vocab_size": vocabulary.length,
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "qwen2",
    "tokenizer.ggml.tokens": vocabulary,
    "tokenizer.ggml.token_type": [
      ...plain.map(() => TOKEN_TYPES.normal),
      ...special.map((token) => (token.startsWith("<|") ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined)),
    ],
    "tokenizer.ggml.merges": MERGES.map((pair) => pair.join(" ")),
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.ggml.bos_token_id": plain.length,
    "tokenizer.ggml.eos_token_id": vocabulary.indexOf(END),
    "tokenizer.chat_template": chatTemplate,
  };
  const weights = Object.entries(weightsFor(script, vocabulary, named));
  return ggufOf(settings, Object.fromEntries(weights.map(([name, tensor]) => [`${name}.weight`, tensor])));
}
