// The boxes that edit a file's values.
import { openProfile, type } from "./actions.js";
import { button, focusOn, h, removeButton } from "./dom.js";
import { seal } from "./draft.js";
import { picker } from "./picker.js";
import { redraw, state } from "./state.js";
import { parsed, spelled, summary } from "./text.js";
import { asMapping } from "./tree.js";

const choices = new Map([
  ["on_misfit", ["fail", "set_null", "nearest", "quarantine"]],
  ["match_on", ["source", "effective"]],
  ["severity", ["error", "warning"]],
]);

// field edits a value, or a list of them. An empty box removes the key.
export function field(spot, placeholder) {
  const typing = state.typing?.id === spot.id ? state.typing : null;
  const common = {
    id: spot.id,
    value: typing?.text ?? spelled(spot.value, spot.schema),
    title: spot.schema.description,
    "aria-label": spot.label,
    "aria-describedby": "help",
    "aria-invalid": spot.isFaulty || Boolean(typing?.refusal),
  };
  const options = spot.schema.type[0] === "boolean" ? ["true", "false"] : choices.get(spot.key);
  return options ? choice(spot, options, common) : box(spot, { ...common, placeholder });
}

function choice(spot, options, properties) {
  const onchange = ({ target }) => {
    state.view.opened.add(spot.id);
    spot.set(parsed(target.value, spot.schema));
  };
  const all = [...new Set(["", ...options, properties.value])];
  return h("select", { ...properties, onchange, disabled: spot.isLocked },
    all.map((value) => h("option", { key: value, value }, value || "–")));
}

function box(spot, properties) {
  const oninput = ({ target }) => {
    const { wasList = Array.isArray(spot.value), refusal } = state.typing?.id === spot.id ? state.typing : {};
    state.notices = state.notices.filter((notice) => notice !== refusal); // it was about the text before
    state.typing = { id: spot.id, path: spot.path, text: target.value, wasList };
    state.view.opened.add(spot.id);
    type(spot.file, { path: spot.path, value: parsed(target.value, spot.schema, wasList) });
  };
  const common = { ...properties, oninput, onblur, readonly: spot.isLocked, spellcheck: false, autocomplete: "off" };
  // An input would join the lines.
  const hasLines = /[\r\n]/.test(properties.value) || document.getElementById(spot.id)?.tagName === "TEXTAREA";
  return hasLines ? h("textarea", { ...common, rows: properties.value.split("\n").length }) : h("input", common);
}

function onblur({ target }) {
  if (document.activeElement === target || state.typing?.id !== target.id) return; // only the window has lost the focus
  state.typing = null;
  seal();
  queueMicrotask(redraw); // a box also blurs when a drawing removes it
}

// attributes shows the keys of a mapping that are set, and offers the others.
export function attributes(spot, { except = [], only = Object.keys(spot.schema.properties) } = {}) {
  const keys = only.filter((key) => !except.includes(key)).sort((a, b) => (b === "type") - (a === "type"));
  const all = keys.flatMap((key) => leavesOf(spot.under(key)));
  const isShown = ({ leaf }) => leaf.value != null || state.view.opened.has(leaf.id);
  const offered = all.filter((one) => !isShown(one)).map(({ name, leaf }) => ({
    name,
    help: leaf.schema.description,
    pick() {
      state.view.opened.add(leaf.id);
      redraw();
      focusOn(leaf.id);
    },
  }));
  const isUnknown = (key) => !except.includes(key) && !Object.hasOwn(spot.schema.properties, key);
  return h("div.attributes", {},
    all.filter(isShown).map(({ name, leaf }) => h("label", { key: name }, h("span", {}, name), field(leaf))),
    Object.keys(asMapping(spot.value)).filter(isUnknown).map((key) => unknownKey(spot.under(key))),
    !spot.isLocked && offered.length > 0 &&
      picker(`add ${spot.id}`, all.length === 1 ? `+ ${all[0].name}` : "+ add", `Add to ${spot.label}`, offered));
}

const unknownKey = (spot) => h("span.chip", { key: spot.id },
  h("code.error", {}, `${spot.key}: ${summary(spot.value)}`),
  !spot.isLocked && removeButton(`remove ${spot.id}`, `Remove ${spot.label}`, () => spot.set(null)));

// leavesOf returns a key's one field, or for sql_type one for each target.
function leavesOf(spot) {
  if (!spot.schema.additionalProperties) return [{ name: spot.key, leaf: spot }];
  const targets = new Set([...state.page.targets, ...Object.keys(asMapping(spot.value))]);
  return [...targets].map((target) => {
    const leaf = spot.under(target);
    leaf.schema = { ...leaf.schema, description: spot.schema.description };
    return { name: `${spot.key} ${target}`, leaf };
  });
}

const isPath = (name) => /\.ya?ml$/i.test(name);

// profileList edits an ordered list of profiles. None is what the key becomes when the last is detached.
export function profileList(spot, names, none = null) {
  const set = (list) => spot.set(list.length > 0 ? list : none);
  const chip = (name, i) => h("span.chip", { key: name },
    button(`open ${spot.id} ${name}`, name, () => openProfile(name), isPath(name)
      ? { disabled: true, title: "The editor opens only the profiles in the folders of profile_paths." }
      : { title: "Open this profile" }),
    !spot.isLocked && [
      i > 0 && button(`earlier ${spot.id} ${name}`, "←", () => set(names.with(i - 1, name).with(i, names[i - 1])),
        { "aria-label": `Apply ${name} earlier` }),
      removeButton(`detach ${spot.id} ${name}`, `Detach ${name}`, () => set(names.toSpliced(i, 1))),
    ]);
  const offered = state.page.profiles
    .filter((name) => !names.includes(name) && name !== spot.file)
    .map((name) => ({ name, pick: () => set([...names, name]) }));
  return h("div.chips", { role: "group", "aria-label": spot.label, "aria-invalid": spot.isFaulty },
    names.map(chip),
    !spot.isLocked && picker(`attach ${spot.id}`, "+ attach", `Attach to ${spot.label}`, offered));
}

// nameBox takes a name, which Enter hands to use. It is emptied if use returns true.
export function nameBox(id, use, properties) {
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !use(target.value.trim())) return;
    state.texts.delete(id);
    redraw();
  };
  const oninput = ({ target }) => state.texts.set(id, target.value);
  return h("input.name", { id, value: state.texts.get(id) ?? "", oninput, onkeydown, "data-plain": "", ...properties });
}
