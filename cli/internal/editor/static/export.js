import { asList, button, findingsList, h } from "./dom.js";
import { attributes, faultsRow, field, profileList } from "./fields.js";
import { openProfile } from "./profile.js";
import { PROJECT, edit, redisplay, show, state } from "./store.js";

const columnsPerPage = 200;

export function exportEditor() {
  const { name, source, path, profiles, inherited } = state.page.export;
  const names = asList(profiles ?? inherited ?? state.page.defaults);
  return [
    h("h1", {}, name, h("small", {}, source)),
    h("div.form", {},
      h("span", {}, "Profiles"),
      h("div.line", {},
        profileList({ file: PROJECT, path: [...path, "profiles"], names, label: "profiles", open: openProfile }),
        profiles == null
          ? h("small", {}, inherited ? "as for the entry's other tables" : "the project's defaults")
          : button("use-defaults", "Use the defaults", () => edit(PROJECT, { path: [...path, "profiles"], value: null })),
        state.page.required && h("small", {}, `then, required: ${asList(state.page.required).join(", ")}`))),
    preview(true),
  ];
}

// preview shows the columns from source to target, and the SQL.
export function preview(withOverrides) {
  const { export: e, exports, targets, target } = state.page;
  if (!e) return null;
  const [columns, findings] = [asList(e.columns), asList(e.findings)];
  const most = state.open.has(`all ${e.name}`) ? columns.length : columnsPerPage;
  const picker = (id, options, value, key) =>
    h("select", { id, "aria-label": id, onchange: (event) => show({ [key]: event.target.value }) },
      options.map((option) => h("option", { value: option, selected: option === value }, option)));
  const titles = ["Source column", "", "Effective column", "", `In ${target}`, "Decided by", withOverrides && "Override"].filter((title) => title !== false);
  return [
    h("h2", {}, withOverrides ? "Columns" : ["Preview of", picker("Export", exports.map((item) => item.name), e.name, "export")],
      h("span.right", {}, "Target", picker("Target", targets, target, "target"))),
    findingsList(findings.filter((f) => !columns.some((c) => c.source === f.column))),
    h("table.columns", {},
      h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, title)))),
      h("tbody", {}, columns.slice(0, most).map((c) => {
        const faults = findings.filter((f) => f.column === c.source);
        return [h("tr", {}, columnCells(c), withOverrides && h("td", {}, c.added ? h("small", {}, "added") : override(e, c, faults))), faultsRow(faults, titles.length, false)];
      }))),
    most < columns.length && button("all-columns", `Show all ${columns.length} columns`, () => redisplay(state.open.add(`all ${e.name}`))),
    h("h2.tabs", {}, [["ddl", "DDL"], ["load", "Load SQL"]].map(([sql, label]) =>
      button(`tab-${sql}`, label, () => redisplay((state.sql = sql)), { "aria-pressed": state.sql === sql }))),
    h("pre", { id: "sql", tabIndex: 0 }, e[state.sql]),
  ];
}

function columnCells(c) {
  const rules = Object.entries(Object.groupBy(Object.keys(c.decided_by ?? {}), (key) => c.decided_by[key]));
  const fidelity = c.fidelity !== "exact" && h("small", {}, c.fidelity);
  return [
    h("td", {}, h("b", {}, c.source), h("code", {}, c.source_type)), h("td.arrow", {}, "→"),
    c.name ? h("td", {}, h("b", {}, c.name), h("code", {}, c.type, !c.nullable && " not null"), fidelity) : h("td.dropped", {}, "dropped"),
    h("td.arrow", {}, c.target.status && "→"),
    h("td", { title: c.target.note }, h("code", {}, c.target.target_type), c.target.status && c.target.status !== "ok" && h(`span.badge.${c.target.status}`, {}, c.target.status)),
    h("td.rule", {}, rules.length ? rules.map(([rule, keys]) => h("span", { title: keys.join(", ") }, rule)) : h("small", {}, "source")),
  ];
}

function override(e, c, faults) {
  const schema = state.page.schema.properties.rules.properties.target;
  const path = [...e.path, "columns", c.source];
  const always = ["rename", "type"];
  return h("div.line", {},
    always.map((key) => field({ file: PROJECT, path: [...path, key], value: c.override?.[key], schema: schema.properties[key], label: `${c.source} ${key}`, placeholder: key, faults })),
    attributes({ file: PROJECT, path, values: c.override, label: c.source, faults, except: always,
      schema: { ...schema, properties: { ...schema.properties, reason: { type: ["string"], description: "Why a required profile's drop or redact is undone." } } } }));
}
