// How each type of audit record reads, in a table row and in full.
import { lastingRemedy } from "../edits/rules.js";
import { h } from "../lib/dom.js";
import { capitalized, count } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { named } from "../lib/people.js";
import { code, json, visible } from "../lib/text.js";
import { badge, dialog, facts } from "../lib/widgets.js";
import { allowForAnHour } from "./allow.js";
import { askToBlock } from "./block.js";
import { outcomeBadge } from "./outcomes.js";
import { ruleSource } from "./rule.js";

const words = (key) => capitalized(String(key).replaceAll("_", " "));

export function recordBadge({ type, outcome, shadow, status, action, identity }) {
  switch (type) {
    case "decision": return outcomeBadge(outcome, shadow);
    case "result": return badge(status === "ok" ? "plain" : "warn", status === "ok" ? "Result" : words(status));
    case "auth_failure": return badge("bad", identity ? "No grant" : "Not authenticated");
    case "approval": return badge("info", words(action));
    case "admin": return badge("info", words(action));
    case "reload": return badge(status === "applied" ? "info" : "bad", `Reload ${status}`);
    case "redaction": return badge("warn", shadow ? "Would redact" : "Redacted");
    case "drift": return badge("warn", "Tool drift");
    default: return badge("plain", words(type));
  }
}

export const who = ({ identity, name, actor, remote }) => (identity ? named({ identity, name }) : (actor ?? remote) && visible(actor ?? remote));

export const candidateBadge = ({ candidate }) => candidate && h("div", badge("warn", visible(`Candidate: ${candidate.outcome}`)));

export function what({ tool, method, target, port }) {
  const name = tool ?? method ?? target;
  return name ? code(name) : port && h("span.muted", visible(`${port} port`));
}

const CHANGES_IN_A_ROW = 3;

function firstChanges({ changes, unlistedChanges = 0 }) {
  if (changes.length === 0) return "No difference was found";
  const more = Math.max(0, changes.length - CHANGES_IN_A_ROW) + unlistedChanges;
  return [...changes.slice(0, CHANGES_IN_A_ROW), more > 0 && `and ${count(more)} more`].filter(Boolean).join("; ");
}

function allChanges({ changes, unlistedChanges }) {
  return h("div.stack.tight", h("h3", "What changed"),
    h("ul", changes.map((change) => h("li", visible(change))), unlistedChanges > 0 && h("li.muted", `and ${count(unlistedChanges)} more`)));
}

function accessChanges({ access, unlistedAccess }) {
  const names = (listed, more) => visible(listed.join(", ") + (more ? ` and ${count(more)} more` : ""));
  const item = ({ who, unlistedWho, server, tools, unlistedTools, from, to }) =>
    h("li", h("strong", names(who, unlistedWho)), " on ", visible(server), ": ", h("code", names(tools, unlistedTools)), visible(` from ${from} to ${to}`));
  return h("div.stack.tight", h("h3", "Who can call what"),
    h("ul", access.map(item), unlistedAccess > 0 && h("li.muted", `and ${count(unlistedAccess)} more`)));
}

function secretsFound({ secrets = {} }) {
  return Object.entries(secrets).map(([kind, times]) => `${count(times)} × ${kind}`).join(", ");
}

export function why(record) {
  const { type, reason, actor, approver, change, changes, micros } = record;
  const parts = [
    type === "approval" && actor && `By ${actor}`,
    approver && `Approved by ${approver}`,
    record.exceptions && `With exception ${record.exceptions.map(({ id }) => id).join(" and ")}`,
    record.candidate && `The candidate would have ${record.candidate.outcome} it, by ${record.candidate.rule}`,
    change && `The tool is ${change}`,
    micros !== undefined && `${(micros / 1000).toFixed(1)} ms`,
    changes && firstChanges(record),
    type === "redaction" && secretsFound(record),
    reason,
  ];
  return parts.some(Boolean) && visible(parts.filter(Boolean).join(": "));
}

const carried = ({ taint, server, tool, at }) =>
  h("div", visible(taint), tool ? [" after ", code(`${server}/${tool}`), ` at ${new Date(at).toLocaleString()}`] : ", assumed since the store was unavailable");

export function showRecord(user, record) {
  const { identity, actor, remote, server, rule, approvalId, argumentNames } = record;
  const hasRole = user.role !== "self";
  const hasRule = hasRole && user.gateway && server && /^(grant:)?\//.test(rule ?? "");
  dialog(h("span.row", recordBadge(record), what(record)),
    record.changes?.length > 0 ? allChanges(record) : why(record) && h("p", why(record)),
    record.access?.length > 0 && accessChanges(record),
    facts(
      ["Time", new Date(record.time).toLocaleString()],
      ["Identity", identity && [named(record), record.nameUnverified && [" ", badge("warn", "Unverified name")]]],
      ["By", actor && visible(actor)],
      ["Through", record.via && visible(`${record.via === "console" ? "toolgate console" : "The command line"}, at ${new Date(record.at).toLocaleString()}`)],
      ["From", remote && visible(remote)],
      ["Server", server && visible(server)],
      ["Rule", rule && code(rule)],
      ["Caller carried", record.after?.length > 0 && record.after.map(carried)],
      ["Taints its caller", record.taints && visible(record.taints.join(", "))],
      ["Repeated", record.count > 1 && `${count(record.count)} times`],
      ["Arguments", argumentNames?.length > 0 && code(argumentNames.join(", "))],
      ["Secrets", secretsFound(record) && visible(secretsFound(record))],
      ["Approval", approvalId && (hasRole ? h("a", { href: `#/approvals/${encodeURIComponent(approvalId)}` }, code(approvalId)) : code(approvalId))]),
    hasRule && h("div.stack.tight", h("h3", "The rule"), ruleSource(record)),
    record.arguments && h("div.stack.tight", h("h3", "Values kept"), json(record.arguments)),
    h("details", h("summary.muted", "The whole record"), json(record)),
    user.role === "admin" && identity &&
      h("div.row", h("button.danger", { onclick: () => askToBlock(identity) }, icon("block"), "Block this identity"), allowForAnHour(user, record), lastingRemedy(user, record)));
}
