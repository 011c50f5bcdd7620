import type { LeakFormat } from "../types.js";
import { bareJsonFormat } from "./bare-json.js";
import { deepseekFormat } from "./deepseek.js";
import { dsmlFormat } from "./dsml.js";
import { gemmaFormat } from "./gemma.js";
import { glmFormat } from "./glm.js";
import { harmonyFormat } from "./harmony.js";
import { hermesFormat } from "./hermes.js";
import { invokeFormat } from "./invoke.js";
import { kimiFormat } from "./kimi.js";
import { kimiK3Format } from "./kimi-k3.js";
import { llamaFormat } from "./llama.js";
import { minimaxFormat } from "./minimax.js";
import { mistralFormat } from "./mistral.js";
import { pythonicFormat } from "./pythonic.js";
import { qwenXmlFormat } from "./qwen-xml.js";

/** Tried in this order at each place where a call may start. */
export const LEAK_FORMATS: readonly LeakFormat[] = [
  hermesFormat,
  qwenXmlFormat,
  llamaFormat,
  dsmlFormat,
  invokeFormat,
  minimaxFormat,
  kimiK3Format,
  harmonyFormat,
  deepseekFormat,
  kimiFormat,
  glmFormat,
  gemmaFormat,
  mistralFormat,
  pythonicFormat,
  bareJsonFormat,
];
