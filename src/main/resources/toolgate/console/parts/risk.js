// The classifier's verdict on a tool, wherever one is shown.
import { h } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { code, visible } from "../lib/text.js";
import { badge, facts } from "../lib/widgets.js";

const SEVERITY_TONES = { low: "good", medium: "warn", high: "bad", critical: "bad" };

export const phrase = (id) => capitalized(id.replaceAll("-", " "));

export const riskLabel = ({ category, severity }) =>
  h("span.risk.nowrap", h(`span.dot.${SEVERITY_TONES[severity]}`), category, h("span.muted", ` · ${severity}`));

export const riskFacts = (verdict) =>
  facts(
    ["Risk", [riskLabel(verdict), h("span.muted", `, with ${verdict.confidence} confidence`)]],
    ["Because", visible(verdict.reason)],
    ["Invites", verdict.attackPatterns.length > 0 && h("span.row", verdict.attackPatterns.map((id) => badge("plain", phrase(id))))],
    ["Suggested rule", code(verdict.recommendedRule)]);
