// Writes the model files that llama.cpp and Ollama load: GGUF version 3, with 32-bit floats.
const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const uint32 = (number) => bytesOf(Uint32Array.of(number));
const uint64 = (number) => bytesOf(BigUint64Array.of(BigInt(number)));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** A number is a whole one; a fraction is given as `{ float }`. */
function typed(value) {
  if (typeof value === "string") return [uint32(TYPES.string), string(value)];
  if (typeof value === "number") return [uint32(TYPES.uint32), uint32(value)];
  if (typeof value === "boolean") return [uint32(TYPES.bool), Buffer.of(Number(value))];
  if (!Array.isArray(value)) return [uint32(TYPES.float32), bytesOf(Float32Array.of(value.float))];
  const [type, write] = typeof value[0] === "string" ? [TYPES.string, string] : [TYPES.int32, uint32];
  return [uint32(TYPES.array), uint32(type), uint64(value.length), ...value.map(write)];
}

/** A tensor is a `Float32Array`, or a list of them as its rows. */
export function ggufOf(settings, tensors) {
  const head = [Buffer.from("GGUF"), uint32(3), ...[tensors, settings].map((all) => uint64(Object.keys(all).length))];
  for (const [key, value] of Object.entries(settings)) head.push(string(key), ...typed(value));
  const data = [];
  for (const [name, tensor] of Object.entries(tensors)) {
    const sizes = Array.isArray(tensor) ? [tensor[0].length, tensor.length] : [tensor.length];
    const offset = data.reduce((sum, { length }) => sum + length, 0);
    head.push(string(name), uint32(sizes.length), ...sizes.map(uint64), uint32(0), uint64(offset));
    data.push(padded(Buffer.concat([tensor].flat().map(bytesOf))));
  }
  return Buffer.concat([padded(Buffer.concat(head)), ...data]);
}
