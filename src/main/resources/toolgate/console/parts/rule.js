// A rule's pointer, which opens the rule's text.
import * as api from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { code, visible } from "../lib/text.js";
import { dialog, link, notice } from "../lib/widgets.js";

/** `place` is `{server, rule, identity}`; the identity is needed to find a grant's policy. */
export function ruleLink(user, place) {
  const isInPolicy = /^(grant:)?\//.test(place.rule);
  return user.gateway && isInPolicy && place.server
    ? link(pointer(place.rule), () => dialog(["Rule ", code(place.rule)], ruleSource(place)))
    : pointer(place.rule);
}

/** A long pointer wraps between its parts, not inside a word. */
function pointer(rule) {
  const parts = String(rule).split(/(?=\/)/);
  return h("code", parts.map((part, index) => [index > 0 && h("wbr"), visible(part)]));
}

export function ruleSource({ server, rule, identity, policy }) {
  const element = h("div.stack.tight", h("p.muted", "Loading…"));
  api.get(`servers/${encodeURIComponent(server)}/rule`, { pointer: rule, identity }).then(
    (source) => fill(element,
      h("p.muted.small", visible(source.file), `, line ${source.line}`),
      h("pre", visible(source.text.replaceAll("\t", "  "))),
      policy && !source.policy.startsWith(policy) &&
        notice("warn", "The policy has changed since this decision. This is the rule as it is now.")),
    (error) => fill(element, notice("plain", visible(error.message))));
  return element;
}
