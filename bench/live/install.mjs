// Fetches the live model and the Python peers, into a folder outside the repository.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const LIVE_DIR = process.env.LIVE_DIR ?? join(tmpdir(), "toolmend-live");
export const MODEL = { id: "HuggingFaceTB/SmolLM2-360M-Instruct", name: "smollm2-360m" };
export const WEIGHTS = join(LIVE_DIR, "models", MODEL.id.split("/")[1]);
export const GGUF = join(LIVE_DIR, `${MODEL.name}.gguf`);

const PYTHON_DIR = join(LIVE_DIR, "peers");
const PACKAGES = ["forge-guardrails==0.10.0", "toolrails==0.1.1", "gguf==0.19.0", "huggingface_hub"];

export const pythonProgram = (name) => join(PYTHON_DIR, "bin", name);

export function install() {
  if (!existsSync(pythonProgram("python")))
    execFileSync("micromamba", ["create", "-y", "-q", "-p", PYTHON_DIR, "-c", "conda-forge", "python=3.12", "pip"]);
  if (!existsSync(pythonProgram("hf"))) execFileSync(pythonProgram("pip"), ["install", "--quiet", ...PACKAGES]);
  if (existsSync(join(WEIGHTS, "model.safetensors"))) return;
  const files = ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"];
  execFileSync(pythonProgram("hf"), ["download", MODEL.id, ...files, "model.safetensors", "--local-dir", WEIGHTS]);
}
