import * as api from "../lib/api.js";
import { fill, h, region } from "../lib/dom.js";
import { capitalized, count, moment } from "../lib/format.js";
import { visible } from "../lib/text.js";
import { debounced, empty, field, iconButton, link, pageHead, select, table, toast } from "../lib/widgets.js";
import { askToBlock } from "../parts/block.js";
import { OUTCOMES } from "../parts/outcomes.js";
import { recordBadge, showRecord, what, who, why } from "../parts/record.js";
import { ruleLink } from "../parts/rule.js";

const PAGE = 100;
const MAX_SHOWN = 1000;
const VIEWS = new Map([
  ["", ["All events", { type: "decision,approval,auth_failure,admin,reload,drift,loss" }]],
  ...OUTCOMES.map((outcome) => [outcome, [`${capitalized(outcome)} calls`, { outcome }]]),
  ["shadow", ["Shadow verdicts", { shadow: "true" }]],
  ["result", ["Call results", { type: "result" }]],
  ["approval", ["Approvals", { type: "approval" }]],
  ["auth_failure", ["Failed authentications", { type: "auth_failure" }]],
  ["admin", ["Admin actions", { type: "admin" }]],
  ["reload", ["Reloads and tool drift", { type: "reload,drift" }]],
]);

export function activityPage({ user, filters, remember, watch }) {
  const input = (name) => h("input", { name, value: filters[name], placeholder: "Any", spellcheck: "false" });
  const form = h("form.filters", { role: "search", oninput: debounced(search), onsubmit: (event) => event.preventDefault() },
    field("Show", select("show", [...VIEWS].map(([key, [label]]) => [key, label]), filters.show)),
    field("Identity", input("identity")),
    field("Server", input("server")),
    field("Tool", input("tool")));
  const pause = h("button", { onclick: () => setLive(!live) });
  const view = region(draw);
  let records = [];
  let cursor = null;
  let hasOlder = false;
  let live;

  const chosen = () => Object.fromEntries(new FormData(form));
  const show = () => view.show(records.map(idOf).concat(hasOlder, isFiltered()));
  const isFiltered = () => Object.values(chosen()).some(Boolean);

  function query(more) {
    const { show: key, ...names } = chosen();
    return api.get("audit", { ...VIEWS.get(key)[1], ...names, limit: PAGE, ...more });
  }

  async function load() {
    if (cursor && !live) return null;
    if (cursor) {
      const next = await query({ after: cursor });
      // A full page means that the log grows faster than we read it, so we skip to its end.
      if (next.items.length < PAGE) return { ...next, isAddition: true };
    }
    return query();
  }

  function loaded(page) {
    if (!page) return;
    const all = page.isAddition ? [...page.items.reverse(), ...records] : page.items;
    records = all.slice(0, PAGE);
    hasOlder = (page.isAddition && hasOlder) || all.length >= PAGE;
    cursor = page.cursor;
    show();
  }

  function search() {
    if (!form.isConnected) return;
    remember(chosen());
    cursor = null;
    refresh();
  }

  function setLive(on) {
    live = on;
    fill(pause, h(`span.dot.${on ? "good" : "plain"}`), on ? "Live · pause" : "Paused · resume");
  }

  async function showOlder() {
    setLive(false);
    try {
      // The last millisecond is asked for again, since the page may have ended in the middle of it.
      const until = new Date(Date.parse(records.at(-1).time) + 1).toISOString();
      const known = new Set(records.map(idOf));
      const older = (await query({ until, limit: 2 * PAGE })).items.filter((record) => !known.has(idOf(record)));
      records = [...records, ...older];
      hasOlder = older.length >= PAGE && records.length < MAX_SHOWN;
      show();
    } catch (error) {
      toast("bad", visible(error.message));
    }
  }

  function draw() {
    if (records.length === 0) {
      return isFiltered()
        ? empty("search", "No record matches", "Names must match exactly. New records that match appear as they are written.")
        : empty("activity", "Nothing has happened yet", "Every decision, approval, failed login and admin action appears here as it is written.");
    }
    return [recordTable(user, records), hasOlder && h("div.more", h("button", { onclick: showOlder }, "Show older records"))];
  }

  setLive(true);
  const refresh = watch(1500, load, loaded);
  return [pageHead("Activity", "The audit log, newest first.", pause), form, h("section.card", view)];
}

const idOf = ({ writer, seq }) => `${writer} ${seq}`;

function recordTable(user, records) {
  const blockButton = ({ identity }) => identity && iconButton("block", `Block ${identity}`, () => askToBlock(identity));
  const columns = [
    ["Time", (record) => link(moment(record.time), () => showRecord(user, record)), ".nowrap.time"],
    ["Event", (record) => [recordBadge(record), record.count > 1 && h("span.muted.small", ` ×${count(record.count)}`)], ".nowrap"],
    ["Who", (record) => who(record) && visible(who(record)), ".name"],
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
