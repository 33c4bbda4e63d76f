import { asList, button, findingsList, h } from "./dom.js";
import { attributes, faultsRow, field, profileList } from "./fields.js";
import { edit, say, show, state } from "./store.js";

export const openProfile = (profile) => show({ view: "profile", profile });

export function createProfile(name, content = {}) {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u.test(name) || state.page.profiles.includes(name)) {
    return say("Choose a name of letters, digits, - and _ that no profile has.", true);
  }
  Object.assign(state, { view: "profile", profile: name });
  const { description = "", ...rest } = content;
  for (const [key, value] of Object.entries({ description, ...rest })) edit(name, { path: [key], value });
}

export function profileEditor() {
  const { name: file, editable, content, rules, findings } = state.page.profile;
  const keys = state.page.schema.properties;
  const disabled = !editable;
  const copy = ({ key, target }) => key === "Enter" && createProfile(target.value.trim(), content);
  return [
    h("h1", {}, file, h("small", {}, state.page.profile.file, disabled && " (read only)"),
      h("input.copy", { id: "copy", placeholder: "Copy as…", "aria-label": "Copy under a new name", onkeydown: copy,
        title: "A profile's name is its file's. Type another and press Enter to make a copy." })),
    findingsList(findings),
    h("div.form", {},
      h("span", {}, "Description"), field({ file, path: ["description"], value: content.description, schema: keys.description, disabled }),
      h("span", {}, "Includes"), profileList({ file, path: ["include"], names: asList(content.include), label: "includes", open: openProfile, disabled }),
      h("span", {}, "Scope"), attributes({ file, path: ["scope"], values: content.scope, schema: keys.scope, label: "scope", disabled })),
    h("h2", {}, "Rules", h("small", {}, "The first that matches a source column wins.")),
    h("table.rules", {},
      h("thead", {}, h("tr", {}, ["", "Name", "Match", "", "Target", "Columns", ""].map((title) => h("th", {}, title)))),
      h("tbody", {}, asList(content.rules).map((rule, i) => ruleRows(file, rule ?? {}, i, rules, disabled)))),
    editable && button("add-rule", "+ Add a rule", () => {
      edit(file, { path: ["rules", rules.length], value: { name: `rule-${rules.length + 1}` } });
    }),
  ];
}

function ruleRows(file, rule, i, rules, disabled) {
  const keys = state.page.schema.properties.rules.properties;
  const path = ["rules", i];
  const label = `rule ${i + 1}`;
  const faults = rules[i].findings ?? [];
  const restructure = (op) => {
    state.added.clear();
    edit(file, { path, ...op });
  };
  const move = (direction, to, sign) =>
    button(`${direction}-${i}`, sign, () => {
      document.getElementById(`${direction}-${to}`).focus(); // so that pressing it again moves the same rule
      if (to >= 0 && to < rules.length) restructure({ move_to: to });
    }, { "aria-label": `Move ${label} ${direction}`, disabled: disabled || to < 0 || to >= rules.length });
  const part = (key) => h("td", {}, attributes({ file, path: [...path, key], values: rule[key], schema: keys[key], label: `${label} ${key}`, disabled,
    faults: faults.filter((f) => key === "match" ? /pattern|expression|^$/.test(f.code) || /match/.test(f.message) : !/pattern|expression/.test(f.code)) }));
  return [
    h("tr", {},
      h("td.order", {}, move("up", i - 1, "↑"), move("down", i + 1, "↓")),
      h("td", {}, field({ file, path: [...path, "name"], value: rule.name, schema: keys.name, label: `${label} name`, placeholder: `#${i + 1}`, disabled })),
      part("match"), h("td.arrow", {}, "→"), part("target"),
      h("td.count", {}, h("b", {}, `wins ${rules[i].won}`), rules[i].lost > 0 && h("span", {}, `loses ${rules[i].lost}`)),
      h("td", {}, !disabled && button(`remove-${i}`, "×", () => restructure({ value: null }), { "aria-label": `Remove ${label}` }))),
    faultsRow(faults, 7),
  ];
}
