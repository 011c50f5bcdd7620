// Turns the downloaded weights into a GGUF file of 8 bits, by way of Ollama's importer.
// Usage, in namespaces of its own: node convert.mjs FOLDER
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../servers/real-servers.mjs";
import { GGUF, pythonProgram, WEIGHTS } from "./install.mjs";

const [folder] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "Modelfile"), `FROM ${WEIGHTS}\n`);
const ollama = await serve("ollama", folder, "imported");
ollama.run("create", "quantised", "--quantize", "q8_0", "-f", "Modelfile");
const [, blob] = /^FROM (.+)/m.exec(ollama.run("show", "quantised", "--modelfile"));
await ollama.stop();
// The importer does not know this tokenizer, and with its default the model writes worse JSON.
execFileSync(pythonProgram("gguf-new-metadata"), ["--pre-tokenizer", "smollm", blob, GGUF], { stdio: "ignore" });
console.log("null");
