import { applyAlias } from "./configured/apply-alias.js";
import { applyValueAlias } from "./configured/apply-value-alias.js";
import { dropConfiguredKey } from "./configured/drop-configured-key.js";
import { fillRelation } from "./configured/fill-relation.js";
import { omitConfiguredPlaceholder } from "./configured/omit-configured-placeholder.js";
import { refuseForbiddenText } from "./configured/refuse-forbidden-text.js";
import { fillDefault } from "./fills/fill-default.js";
import { fillPaging } from "./fills/fill-paging.js";
import { addWrapper } from "./keys/add-wrapper.js";
import { dropEmptyKey } from "./keys/drop-empty-key.js";
import { nameLoneValue } from "./keys/name-lone-value.js";
import { nestDottedKeys } from "./keys/nest-dotted-keys.js";
import { renameSynonym } from "./keys/rename-synonym.js";
import { respellKey } from "./keys/respell-key.js";
import { unwrapEnvelope } from "./keys/unwrap-envelope.js";
import { LOOSE_JSON_RULES } from "./loose-json.js";
import { refuseLeakedMarkup } from "./markup/refuse-leaked-markup.js";
import { stripTemplateToken } from "./markup/strip-template-token.js";
import { matchToolName } from "./match-tool-name.js";
import { refuseBadPath } from "./paths/refuse-bad-path.js";
import { stripPathMarkup } from "./paths/strip-path-markup.js";
import { unlinkPath } from "./paths/unlink-path.js";
import { RECOVERY_RULES } from "./recover-call.js";
import type { Rule } from "./types.js";
import { matchEnum } from "./values/match-enum.js";
import { omitNull } from "./values/omit-null.js";
import { omitPlaceholder } from "./values/omit-placeholder.js";
import { parseBoolean } from "./values/parse-boolean.js";
import { parseContainer } from "./values/parse-container.js";
import { parseNumber } from "./values/parse-number.js";
import { readIndexedList } from "./values/read-indexed-list.js";
import { readNullWord } from "./values/read-null-word.js";
import { splitList } from "./values/split-list.js";
import { stringifyInteger } from "./values/stringify-integer.js";
import { stripQuotes } from "./values/strip-quotes.js";
import { swapEmptyContainer } from "./values/swap-empty-container.js";
import { unwrapItem } from "./values/unwrap-item.js";
import { unwrapList } from "./values/unwrap-list.js";
import { wrapInList } from "./values/wrap-in-list.js";

/**
 * Where several rules reach the same value, the first gets the credit. Rules for keys apply in this order: what the
 * user configured, then the surest readings.
 */
export const RULES: readonly Rule[] = [
  ...RECOVERY_RULES,
  matchToolName,
  ...LOOSE_JSON_RULES,

  refuseForbiddenText,
  refuseLeakedMarkup,

  dropConfiguredKey,
  applyAlias,
  respellKey,
  unwrapEnvelope,
  renameSynonym,
  nestDottedKeys,
  addWrapper,
  nameLoneValue,
  dropEmptyKey,
  omitConfiguredPlaceholder,

  applyValueAlias,
  omitNull,
  omitPlaceholder,
  readNullWord,
  swapEmptyContainer,
  unlinkPath,
  stripPathMarkup,
  refuseBadPath,
  stripTemplateToken,
  parseContainer,
  parseNumber,
  parseBoolean,
  stringifyInteger,
  matchEnum,
  stripQuotes,
  unwrapItem,
  readIndexedList,
  unwrapList,
  splitList,
  wrapInList,

  fillRelation,
  fillDefault,
  fillPaging,
];

export const RULE_NAMES: readonly string[] = RULES.map(({ name }) => name);
