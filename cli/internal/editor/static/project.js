// The page of the project: its default profiles, and what publishing would change in the catalog.
import { openExport } from "./actions.js";
import { badge, button, counted, h } from "./dom.js";
import { PROJECT, isDirty } from "./draft.js";
import { profileList } from "./fields.js";
import { activity, publish } from "./server.js";
import { Spot } from "./spot.js";
import { state } from "./state.js";
import { asList } from "./tree.js";

export const changedExports = () => asList(state.page.exports).filter((e) => (e.changes || e.diff) && !e.blocker);

export function projectPage() {
  const defaults = Spot.top(PROJECT, {}, state.page.faults).under("default_profiles", "default profiles");
  const required = asList(state.page.required);
  return [
    h("h1", {}, "Project"),
    h("div.form", {},
      h("span", {}, "Default profiles"), profileList(defaults, asList(defaults.value)),
      required.length > 0 && [h("span", {}, "Required profiles"), h("div", {}, required.join(", "))]),
    state.page.fingerprint && catalog(),
  ];
}

function catalog() {
  const changed = changedExports();
  const blocked = asList(state.page.exports).filter((e) => e.blocker);
  const canPublish = changed.length > 0 && blocked.length === 0 && !isDirty() && !activity() && !state.outage;
  return [
    h("h2", {}, "Catalog", h("small", {}, standing(changed, blocked)),
      h("span.right", {},
        isDirty() && h("small", {}, "Save first."),
        button("publish", "Publish", publish, { class: "primary", disabled: !canPublish }))),
    h("table.changes", {}, h("tbody", {},
      blocked.map((e) => row(e, true, badge("error", "error"), e.blocker)),
      changed.map(changeRows))),
  ];
}

function changeRows(e) {
  const changes = e.changes ?? [{ class: "safe", text: "the layout stays, but what is noted of its origin changes" }];
  return changes.map((change, i) => row(e, i === 0, badge(change.class, change.class), change.text,
    i === changes.length - 1 && [newColumns(e), fileDiff(e)]));
}

function standing(changed, blocked) {
  if (blocked.length > 0) return `Nothing can be published, because of errors in ${counted(blocked.length, "export")}.`;
  if (state.page.fault || state.outage) return "It cannot be compared until the error below is fixed.";
  return changed.length > 0 ? "Published exports follow it until these changes are published." : "It is up to date.";
}

const row = (e, isFirst, mark, ...text) => h("tr", {},
  h("td", {}, isFirst && h("button.link", { type: "button", onclick: () => openExport(e.name) }, e.name)),
  h("td", {}, mark),
  h("td", {}, text));

const fileDiff = ({ diff }) => diff && h("details", {}, h("summary", {}, "the catalog's file"), h("pre", {}, diff));

const newColumns = ({ columns }) =>
  columns && h("details", {}, h("summary", {}, counted(columns.length, "column")), h("code", {}, columns.join(", ")));
