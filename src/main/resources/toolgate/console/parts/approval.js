// One held call, with everything that an approver needs to judge it.
import * as api from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { capitalized, duration, moment } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { code, hasInvisible, json, visible } from "../lib/text.js";
import { badge, facts, notice, toast } from "../lib/widgets.js";
import { ruleLink } from "./rule.js";

const STATES = {
  pending: ["held", "Waiting"],
  approved: ["good", "Approved, not run yet"],
  used: ["good", "Approved and run"],
  rejected: ["bad", "Rejected"],
  expired: ["plain", "Expired"],
  void: ["plain", "Void"],
};
const URGENT_SECONDS = 60;

export const stateBadge = (state) => badge(...STATES[state]);

/** `onDecided(approval)` is called once this card's own buttons have decided it. */
export function approvalCard(user, approval, onDecided) {
  const { id, identity, server, tool, state, otherParams } = approval;
  const shown = [
    h("h3", "Arguments"),
    json(approval.arguments),
    Object.keys(otherParams).length > 0 && [h("h3", "Also sent"), json(otherParams)],
  ];
  const call = h("div.stack.tight", shown);
  if (hasInvisible(call)) {
    call.prepend(notice("bad", "This call holds invisible or direction-changing characters. Each is marked in red."));
  }
  const timeLeft = h("span.time-left", { "data-until": approval.expiresAt });
  countDown(timeLeft);
  return h("article.card.approval", { "data-id": id, tabindex: -1 },
    h("header",
      h("h2", h("strong", visible(identity)), state === "pending" ? " wants to call " : " asked to call ", code(tool), " on ", h("strong", visible(server))),
      state === "pending" ? timeLeft : stateBadge(state)),
    h("div.body.columns",
      call,
      h("div.stack.tight",
        h("h3", "Why it was held"),
        h("p", visible(approval.reason)),
        facts(
          ["Rule", ruleLink(user, approval)],
          ["Approvers", approval.approvers.length > 0 && visible(approval.approvers.join(", "))],
          ["Asked", moment(approval.createdAt)],
          ["Decided", approval.decidedBy && [moment(approval.decidedAt), " by ", visible(approval.decidedBy)]],
          ["Their reason", approval.decisionReason && visible(approval.decisionReason)],
          ["Approval", code(id)]))),
    state === "pending" && h("footer", decisionForm(approval, onDecided)));
}

export function countDown(element) {
  const seconds = (Date.parse(element.dataset.until) - api.now()) / 1000;
  fill(element, badge(seconds < URGENT_SECONDS ? "bad" : "held", `${duration(seconds)} left`));
}

function decisionForm({ id, tool, objections }, onDecided) {
  if (objections.reject) return h("p.muted", sentence(objections.reject));
  const reason = h("input", { name: "reason", maxlength: 1000, "aria-label": "Reason", placeholder: "Reason (optional)", title: "It goes into the audit log, and to the agent if you reject" });
  const controls = h("fieldset", reason,
    h("button.danger", { type: "button", onclick: () => decide("reject") }, icon("close"), "Reject"),
    h("button.primary", { type: "button", onclick: () => decide("approve"), disabled: !!objections.approve }, icon("check"), "Approve"));

  async function decide(verdict) {
    controls.disabled = true;
    try {
      const decided = await api.post(`approvals/${encodeURIComponent(id)}/${verdict}`, { reason: reason.value });
      toast(verdict === "approve" ? "good" : "plain", verdict === "approve" ? "Approved " : "Rejected ", code(tool));
      onDecided(decided);
    } catch (error) {
      toast("bad", visible(error.message));
      controls.disabled = false;
    }
  }
  // No form around these: Enter in the reason must not decide anything.
  return [controls, objections.approve && h("p.muted.small", sentence(objections.approve))];
}

const sentence = (text) => visible(`${capitalized(text)}.`);
