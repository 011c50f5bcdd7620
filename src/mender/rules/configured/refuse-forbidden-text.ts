import { clip } from "../../../text/display.js";
import type { Rule } from "../types.js";

export const refuseForbiddenText: Rule = {
  name: "refuse-forbidden-text",
  description: "Refuses a value that holds a text which `perTool.forbiddenText` lists for its field.",
  advice: "send the real value, in full",
  needsConfig: true,
  inspectText(text, { name }, { config }) {
    const found = config.forbiddenText.get(name)?.find((forbidden) => text.includes(forbidden));
    if (found === undefined) return undefined;
    return { code: "forbidden-text", message: `it must not hold ${JSON.stringify(clip(found, 60))}; ${this.advice}` };
  },
};
