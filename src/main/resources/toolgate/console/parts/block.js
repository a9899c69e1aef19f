// The emergency stop.
import * as api from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { visible } from "../lib/text.js";
import { dialog, field, problem, toast } from "../lib/widgets.js";

export function askToBlock(identity, onBlocked) {
  const name = h("input", { name: "identity", required: true, maxlength: 1000, autofocus: !identity });
  const reason = h("input", { name: "reason", maxlength: 1000, placeholder: "Goes into the audit log", autofocus: !!identity });
  const failure = h("div", { hidden: true });

  async function submit(event) {
    event.preventDefault();
    try {
      const target = identity ?? name.value.trim();
      await api.post("blocks", { identity: target, reason: reason.value });
      asking.close();
      toast("good", visible(target), " is blocked.");
      onBlocked?.();
    } catch (error) {
      fill(failure, problem(error)).hidden = false;
    }
  }

  const asking = dialog(identity ? ["Block ", visible(identity), "?"] : "Block an identity",
    h("form.stack", { onsubmit: submit },
      h("p.muted", "Every replica refuses its calls, closes its streams and voids its approvals, until you unblock it on the Limits page."),
      !identity && field("Identity", name),
      field("Reason (optional)", reason),
      failure,
      h("div.row",
        h("button.primary", "Block"),
        h("button", { type: "button", onclick: () => asking.close() }, "Cancel"))));
}
