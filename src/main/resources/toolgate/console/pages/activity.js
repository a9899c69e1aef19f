import * as api from "../lib/api.js";
import { fill, h, region } from "../lib/dom.js";
import { capitalized, count, moment, plural } from "../lib/format.js";
import { visible } from "../lib/text.js";
import { debounced, empty, field, iconButton, link, pageHead, pager, select, table } from "../lib/widgets.js";
import { askToBlock } from "../parts/block.js";
import { coverageNote } from "../parts/coverage.js";
import { OUTCOMES } from "../parts/outcomes.js";
import { periodFields } from "../parts/period.js";
import { candidateBadge, recordBadge, showRecord, what, who, why } from "../parts/record.js";
import { ruleLink } from "../parts/rule.js";

const PAGE = 100;
const VIEWS = new Map([
  ["", ["All events", { type: "decision,redaction,approval,auth_failure,admin,reload,drift,loss" }]],
  ["decision", ["All decisions", { type: "decision" }]],
  ...OUTCOMES.map((outcome) => [outcome, [`${capitalized(outcome)} calls`, { outcome, shadow: "false" }]]),
  ["shadow", ["Shadow verdicts", { shadow: "true" }]],
  ["candidate", ["Candidate differs", { candidate: "true" }]],
  ["result", ["Call results", { type: "result" }]],
  ["failed", ["Calls that ended in an error", { type: "result", failed: "true" }]],
  ["approval", ["Approvals", { type: "approval" }]],
  ["auth_failure", ["Failed authentications", { type: "auth_failure", failed: "true" }]],
  ["no_grant", ["Requests without a grant", { type: "auth_failure", failed: "false" }]],
  ["admin", ["Admin actions", { type: "admin" }]],
  ["reload", ["Reloads and tool drift", { type: "reload,drift" }]],
]);

const FOR_OPERATORS = ["auth_failure", "admin", "reload"];

export function activityPage({ user, filters, remember, watch }) {
  const input = (name) => h("input", { name, value: filters[name], placeholder: "Any", spellcheck: "false" });
  const isOwn = user.role === "self";
  const period = periodFields(filters);
  const form = h("form.filters", { role: "search", oninput: debounced(search), onsubmit: (event) => event.preventDefault() },
    field("Show", select("show", [...VIEWS].filter(([key]) => !isOwn || !FOR_OPERATORS.includes(key)).map(([key, [label]]) => [key, label]), filters.show)),
    !isOwn && field("Identity", input("identity")),
    field("Server", input("server")),
    field("Tool", input("tool")),
    field("Rule", input("rule")),
    period.element);
  const pause = h("button", { onclick: () => setLive(!live) });
  const view = region(draw);
  const coverage = coverageNote();
  let chosen;
  // The way back: for each page up to the one shown, where it begins and how many records are newer.
  let trail;
  // Only this page's records are kept, however far back the reader goes.
  let page = null;
  let isStale;
  let total;
  let live;

  const isNewest = () => trail.length === 1;
  const canFollow = () => isNewest() && !chosen.until;

  function query(more) {
    const { show: key, ...others } = chosen;
    return api.get("audit", { ...VIEWS.get(key)[1], ...others, limit: PAGE, ...more });
  }

  async function load() {
    const shown = page;
    if (!isStale) {
      if (!live || !canFollow()) return shown;
      // Dropping records at the end would leave a gap before the next page, so a page that has doubled is loaded afresh.
      const { items, cursor, otherReplicas } = await query({ after: shown.cursor });
      // So is one that lacks the records of other replicas, once they can be read again.
      const isWhole = otherReplicas?.problem || !shown.otherReplicas?.problem;
      if (isWhole && items.length < PAGE && shown.items.length + items.length <= 2 * PAGE) {
        return { ...shown, items: [...items.reverse(), ...shown.items], cursor, otherReplicas };
      }
    }
    // Counting reads the whole period, so it is done once, and only for a period with two ends.
    return query({ before: trail.at(-1).before, total: Boolean(isNewest() && chosen.since && chosen.until) });
  }

  function loaded(answer) {
    page = answer;
    isStale = false;
    total = page.total ?? total;
    coverage.show(page.otherReplicas ?? null);
    view.show([page.items.map(idOf), Boolean(page.older), trail.length, chosen, total]);
  }

  function begin() {
    chosen = { ...Object.fromEntries(new FormData(form)), ...period.chosen() };
    total = null;
    goTo([{ newer: 0 }]);
  }

  function goTo(pages) {
    trail = pages;
    isStale = true;
    pause.hidden = !canFollow();
  }

  function search() {
    if (!form.isConnected) return;
    begin();
    remember(chosen);
    refresh();
  }

  function setLive(on) {
    live = on;
    fill(pause, h(`span.dot.${on ? "good" : "plain"}`), on ? "Live · pause" : "Paused · resume");
  }

  function recordPager() {
    const { newer } = trail.at(-1);
    const last = newer + page.items.length;
    const turnTo = (pages) => () => {
      goTo(pages);
      scrollTo(0, 0);
      refresh();
    };
    return pager(
      ["Newer", !isNewest() && turnTo(trail.slice(0, -1))],
      [last > newer && `Records ${count(newer + 1)} to ${count(last)}. `, !page.older && "There are no older ones."],
      ["Older", page.older && turnTo([...trail, { before: page.older, newer: last }])]);
  }

  function draw() {
    if (page.items.length === 0 && isNewest()) {
      return Object.values(chosen).some(Boolean)
        ? empty("search", "No record matches", "A name must match whole; * stands for any text.", canFollow() && " New records that match appear as they are written.")
        : empty("activity", "Nothing has happened yet", isOwn ? "The calls that agents make in your name appear here." : "Every decision, approval, failed authentication and admin action appears here as it is written.");
    }
    return [total && h("p.sum", sum(total)), recordTable(user, page.items), recordPager()];
  }

  begin();
  setLive(true);
  const refresh = watch(1500, load, loaded);
  return [pageHead("Activity", isOwn ? "Your own calls, newest first." : "The audit log, newest first.", pause), coverage, form, h("section.card", view)];
}

const sum = ({ records, events }) => events === records
  ? `${plural(records, "record")} in this period.`
  : `${plural(events, "event")} in this period, in ${plural(records, "record")}. A record marked × stands for that many.`;

const idOf = ({ writer, seq }) => `${writer} ${seq}`;

function recordTable(user, records) {
  const blockButton = ({ identity }) => identity && iconButton("block", `Block ${identity}`, () => askToBlock(identity));
  const columns = [
    ["Time", (record) => link(moment(record.time), () => showRecord(user, record)), ".nowrap.time"],
    ["Event", (record) => [recordBadge(record), record.count > 1 && h("span.muted.small", ` ×${count(record.count)}`), candidateBadge(record)], ".nowrap"],
    ["Who", who, ".name"],
    ["Server", ({ server }) => server && visible(server), ".muted.name"],
    ["What", what, ".subject"],
    ["Why", (record) => [record.rule && ruleLink(user, record), why(record) && h("div.summary", why(record))], ".wide"],
  ];
  if (user.role === "admin") columns.push([h("span.for-readers", "Block"), blockButton, ".action"]);
  const element = table(columns, records, idOf);
  element.classList.add("records");
  element.tBodies[0].addEventListener("click", (event) => {
    const isPlainClick = !event.target.closest("button") && getSelection().isCollapsed;
    if (isPlainClick) showRecord(user, records[event.target.closest("tr").sectionRowIndex]);
  });
  return element;
}
