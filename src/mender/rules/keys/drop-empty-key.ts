import { isEmpty } from "../../../json/values.js";
import type { Rule } from "../types.js";
import { isTagged, rivalBranches } from "../unions.js";
import { dropMembers } from "./members.js";

export const dropEmptyKey: Rule = {
  name: "drop-empty-key",
  description: "Drops an empty key that the tool does not take.",
  advice: "the tool does not take this key",
  rewrite(members, site) {
    const { shape } = site;
    if (shape.otherKeys !== "forbidden") return undefined;
    // If another branch of the union takes all these keys, the empty one may be what chose it.
    const hasRival =
      rivalBranches(site).some((rival) => members.every(({ key }) => rival.declares(key))) && !isTagged(site);
    return hasRival ? undefined : dropMembers(members, ({ key, value }) => shape.isStray(key) && isEmpty(value));
  },
};
