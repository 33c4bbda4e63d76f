import { asList, button, findingsList, h, redraw } from "./dom.js";
import { edit, redisplay, state } from "./store.js";

const typingPause = 350;

// The field that each sort of finding is about.
const blamed = {
  bad_mask: "mask", bad_zone: "time_zone", bad_locale: "locale", bad_expression: "when", bad_template: "rename", duplicate_name: "rename",
  bad_type: "type", dialect_type: "type", no_conversion: "type", missing_mask: "type", scale_above_precision: "scale",
  misfit_on_key: "on_misfit", lossy: "on_misfit", drop_lost: "drop", bad_pattern: "name",
};

// Items are separated by commas; one that holds a comma, or is empty, stands in quotes.
const joinList = (items) => items.map((item) => (/,|^$|^["\s]|\s$/.test(item) ? JSON.stringify(item) : item)).join(", ");
const splitList = (text) =>
  [...text.matchAll(/"((?:[^"\\]|\\.)*)"|[^,\s][^,]*/g)].map(([bare, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? bare.trim());

function parse(text, schema) {
  if (text === "") return null;
  if (schema.type.includes("array")) {
    const items = splitList(text);
    return items.length === 1 ? items[0] : items;
  }
  if (schema.type[0] === "boolean") return text === "true";
  return schema.type[0] === "integer" && /^-?\d{1,15}$/.test(text) ? Number(text) : text;
}

export const idOf = (file, path) => encodeURIComponent(JSON.stringify([file, ...path]));

// field edits one value of a file. An empty one is removed.
export function field({ file, path, value, schema, label, placeholder, faults = [], disabled }) {
  const key = path.at(-1);
  let shown = schema.type.includes("array") ? joinList(asList(value)) : value ?? "";
  let timer;
  const commit = ({ target }) => {
    clearTimeout(timer);
    if (redraw.busy || target.value === shown) return;
    shown = target.value;
    state.added.add(target.id);
    edit(file, { path, value: parse(shown, schema) });
  };
  const common = {
    id: idOf(file, path), disabled, onchange: commit, title: schema.description, "aria-label": label ?? key, "aria-describedby": "help",
    "aria-invalid": faults.some((f) => f.severity === "error" && (blamed[f.code] === key || f.message.startsWith(key + " "))),
  };
  const choices = schema.type[0] === "boolean" ? ["true", "false"] : key === "on_misfit" ? ["fail", "set_null", "nearest", "quarantine"] : null;
  if (choices) return h("select", common, ["", ...choices].map((c) => h("option", { value: c, selected: c === shown.toLowerCase() }, c || "–")));
  const oninput = (event) => {
    event.target.dataset.typed = "yes";
    clearTimeout(timer);
    timer = setTimeout(() => commit(event), typingPause);
  };
  return h("input", { ...common, value: shown, placeholder, oninput, spellcheck: false, autocomplete: "off" });
}

// attributes shows the keys of a mapping that are set, and offers the others.
export function attributes({ file, path, values, schema, label, faults, disabled, except = [] }) {
  const keys = Object.keys(schema.properties).filter((key) => !except.includes(key)).sort((a, b) => (b === "type") - (a === "type"));
  const isShown = (key) => values?.[key] != null || state.added.has(idOf(file, [...path, key]));
  const add = ({ target }) => {
    if (!target.value) return;
    const id = idOf(file, [...path, target.value]);
    state.added.add(id);
    redisplay();
    document.getElementById(id).focus();
  };
  return h("div.attributes", {},
    keys.filter(isShown).map((key) =>
      h("label", {}, h("span", {}, key),
        field({ file, path: [...path, key], value: values?.[key], schema: schema.properties[key], label: `${label} ${key}`, faults, disabled }))),
    !disabled && h("select.add", { id: idOf(file, path), onchange: add, "aria-label": `Add to ${label}`, title: schema.description },
      h("option", { value: "" }, "+ add"),
      keys.filter((key) => !isShown(key)).map((key) => h("option", { title: schema.properties[key].description }, key))));
}

// profileList edits an ordered list of profiles' names.
export function profileList({ file, path, names, label, open, disabled }) {
  const id = idOf(file, path);
  const set = (value) => edit(file, { path, value });
  return h("div.chips", { role: "group", "aria-label": label },
    names.map((name, i) =>
      h("span.chip", {},
        button(`${id}-open-${name}`, name, () => open(name), { title: "Open this profile" }),
        !disabled && [
          i > 0 && button(`${id}-earlier-${name}`, "←", () => set(names.with(i - 1, name).with(i, names[i - 1])), { "aria-label": `Apply ${name} earlier` }),
          button(`${id}-detach-${name}`, "×", () => set(names.toSpliced(i, 1)), { "aria-label": `Detach ${name}` }),
        ])),
    !disabled && h("select.add", { id, "aria-label": `Attach to ${label}`, onchange: ({ target }) => target.value && set([...names, target.value]) },
      h("option", { value: "" }, "+ attach"),
      state.page.profiles.filter((name) => !names.includes(name) && name !== file).map((name) => h("option", {}, name))));
}

export const faultsRow = (findings, columns, withColumn) =>
  findings.length > 0 && h("tr.faults", {}, h("td"), h("td", { colSpan: columns - 1 }, findingsList(findings, withColumn)));
