// How a server's tools differ from its lock file.
import { h } from "../lib/dom.js";
import { capitalized, plural } from "../lib/format.js";
import { code, visible } from "../lib/text.js";
import { badge, card } from "../lib/widgets.js";

const TONES = { new: "info", changed: "warn", removed: "plain" };
const SHOWN_OPEN = 2;

export function pinChanges({ changes, withheld }) {
  if (changes.length === 0) return null;
  const title = `${plural(changes.length, "tool")} ${changes.length === 1 ? "differs" : "differ"} from the lock file`;
  return card(title,
    h("ul.list.changes", changes.map((change) => h("li", toolChange(change, changes.length <= SHOWN_OPEN)))),
    withheld > 0 && h("span.muted.small", `${withheld} withheld until `, h("code", "toolgate pin accept")));
}

function toolChange({ name, status, differences }, open) {
  const heading = [badge(TONES[status], capitalized(status)), " ", code(name)];
  if (differences.length === 0) return h("div", heading);
  return h("details", { open }, h("summary", heading), h("div.stack.tight", differences.map(difference)));
}

const difference = ({ path, before, after }) =>
  h("div.difference",
    h("span.muted", code(path)),
    before !== null && h("pre.change.bad", h("span", { "aria-label": "Before:" }, "− "), visible(before)),
    after !== null && h("pre.change.good", h("span", { "aria-label": "Now:" }, "+ "), visible(after)));
