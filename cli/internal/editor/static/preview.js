// An export's columns from source to target, and its SQL.
import { adjust, go } from "./actions.js";
import { badge, button, counted, h, headings } from "./dom.js";
import { findingsList, findingsRow } from "./findings.js";
import { redraw, say, state } from "./state.js";
import { asList } from "./tree.js";

const columnsAtFirst = 200;

// preview shows the chosen export. On the export's own page, editing has override, strays and remedy.
export function preview(editing) {
  const { export: e, exports } = state.page;
  if (!e) return null;
  const remedy = editing?.remedy;
  const columns = asList(e.columns);
  const findingsOf = Map.groupBy(asList(e.findings), (f) => f.column);
  const names = new Set(columns.map((c) => c.source));
  const shown = columns.filter((c, i) => i < columnsAtFirst || findingsOf.has(c.source) || isWanted(c));
  const titles = [...columnTitles(), "Decided by", ...(editing ? ["Override"] : [])];
  const rows = (c) => [
    h("tr", { key: c.source, "data-column": c.source, "aria-current": c.source === state.place.column },
      columnCells(c), decidersCell(c),
      editing && h("td.override", {}, c.added ? h("small", {}, "added") : editing.override(c.source))),
    findingsRow(c.source, titles.length, findingsOf.get(c.source) ?? [], { withColumn: false, remedy }),
  ];
  const showAll = () => {
    state.view.showsAllColumns = true;
    redraw();
  };
  return h("section", { key: "preview" },
    h("h2", {},
      editing ? "Columns" : ["Preview of", chooser("Export", "export", exports.map(({ name }) => name), e.name)],
      targetChooser()),
    notInForce(exports.find(({ name }) => name === e.name)),
    findingsList(asList(e.findings).filter((f) => !names.has(f.column)), { remedy }),
    editing?.strays,
    h("table.columns", {}, headings(titles), h("tbody", {}, shown.map(rows))),
    shown.length < columns.length && button("all-columns", `Show all ${columns.length} columns`, showAll),
    sql(e));
}

function isWanted({ source }) {
  const isInUse = document.activeElement?.closest("[data-column]")?.dataset.column === source;
  return state.view.showsAllColumns || source === state.place.column || isInUse;
}

function chooser(label, key, options, value) {
  const onchange = ({ target }) => adjust({ [key]: target.value });
  const chosen = options.includes(state.place[key]) ? state.place[key] : value;
  return h("select", { id: `choose-${key}`, "aria-label": label, value: chosen, onchange },
    options.map((option) => h("option", { key: option, value: option }, option)));
}

export const targetChooser = () =>
  h("span.right", {}, "Target", chooser("Target", "target", state.page.targets, state.page.target));

function notInForce({ published, changes }) {
  if (!published || !changes) return null;
  return h("p.hint.warning", {},
    `This is not yet in force. The export follows the catalog, which lacks ${counted(changes.length, "change")}. `,
    button("review", "Review and publish", () => go({ view: "project" }), { class: "link" }));
}

export const columnTitles = () => ["Source column", "", "Effective column", "", `In ${state.page.target}`];

export function columnCells(c) {
  const source = h("td", {}, h("b", {}, c.source), h("code", {}, c.source_type));
  if (!c.target) return [source, h("td.dropped", { colspan: 4 }, "unknown until the errors are fixed")];
  const { status, target_type, note } = c.target;
  const effective = h("td", {}, h("b", {}, c.name), h("code", {}, c.type, !c.nullable && " not null"),
    c.fidelity !== "exact" && h("small", {}, c.fidelity));
  return [
    source,
    h("td.arrow", {}, "→"),
    c.name ? effective : h("td.dropped", {}, c.type ? "" : "dropped"),
    h("td.arrow", {}, status && "→"),
    h("td", { title: note }, h("code", {}, target_type), status && status !== "ok" && badge(status, status)),
  ];
}

export function decidersCell({ decided_by }) {
  const keysOf = Map.groupBy(Object.keys(decided_by ?? {}), (key) => decided_by[key]);
  const deciders = [...keysOf].map(([rule, keys]) => h("span", { title: keys.join(", ") }, rule));
  return h("td.rule", {}, deciders.length > 0 ? deciders : h("small", {}, "source"));
}

function sql(e) {
  const tab = (statement, label) => button(`tab-${statement}`, label, () => {
    state.statement = statement;
    redraw();
  }, { "aria-pressed": state.statement === statement });
  const copy = () => navigator.clipboard.writeText(e[state.statement])
    .then(() => say("Copied."), () => say("The browser does not allow copying. Select the text instead.", true))
    .then(redraw);
  return [
    h("h2.tabs", {}, tab("ddl", "DDL"), tab("load", "Load SQL"), h("span.right", {}, button("copy-sql", "Copy", copy))),
    h("pre", { id: "sql", tabindex: 0 }, e[state.statement]),
  ];
}
