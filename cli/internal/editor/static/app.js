import { asList, button, h, redraw } from "./dom.js";
import { exportEditor, preview } from "./export.js";
import { profileList } from "./fields.js";
import { createProfile, openProfile, profileEditor } from "./profile.js";
import { PROJECT, ask, isDirty, onChange, redisplay, show, state } from "./store.js";

const mostListed = 100;
const changed = () => asList(state.page.exports).filter((e) => e.changes);

function save() {
  document.activeElement.dispatchEvent(new Event("change")); // what is being typed
  if (isDirty()) ask("save");
}

function discard() {
  const isNew = state.edits[state.profile]?.version === "";
  Object.assign(state, { edits: {}, added: new Set() }, isNew && { view: "export", profile: "" });
  ask("preview", { reload: true });
}

const bar = () => [
  h("b.logo", {}, "typejig"), h("small", {}, state.page.file),
  h("span.right", {},
    isDirty() && h("small", {}, `Unsaved: ${Object.keys(state.edits).map((name) => name || state.page.file).join(", ")}`),
    button("discard", isDirty() ? "Discard" : "Reload", discard),
    button("save", "Save", save, { className: isDirty() ? "primary" : "", title: "Ctrl+S" })),
];

function applyFilter({ target }) {
  state.filter = target.value;
  redisplay();
}

function nav() {
  const { profiles, exports } = state.page;
  const link = (id, label, current, onclick, mark) => button(id, [h("span", {}, label), mark], onclick, { "aria-current": current });
  const matching = (name) => name.toLowerCase().includes(state.filter.toLowerCase());
  const found = asList(exports).filter((e) => matching(e.name));
  return [
    link("project", "Project and catalog", state.view === "project", () => show({ view: "project" }),
      changed().length > 0 && h("span.badge.warn", { title: "Exports that differ from the catalog" }, changed().length)),
    h("input", { id: "filter", type: "search", placeholder: "Filter (press /)", "aria-label": "Filter", value: state.filter,
      oninput: applyFilter }),
    h("h3", {}, "Profiles"),
    profiles.filter((name) => matching(name) && (state.filter || !state.page.builtin.includes(name) || name === state.profile)).map((name) =>
      link(`profile-${name}`, name, state.view === "profile" && state.profile === name, () => openProfile(name))),
    h("input", { id: "new-profile", placeholder: "+ New profile", "aria-label": "New profile", title: "Type a name, and press Enter.",
      onkeydown: ({ key, target }) => key === "Enter" && createProfile(target.value.trim()) }),
    h("h3", {}, `Exports (${found.length})`),
    found.slice(0, mostListed).map((e) =>
      link(`export-${e.name}`, e.name, state.view === "export" && state.page.export?.name === e.name, () => show({ view: "export", export: e.name }),
        e.severity && h(`span.badge.${e.severity}`, {}, e.severity))),
    found.length > mostListed && h("small", {}, `${found.length - mostListed} more: use the filter.`),
  ];
}

const projectEditor = () => [
  h("h1", {}, "Project"),
  h("div.form", {}, h("span", {}, "Default profiles"),
    profileList({ file: PROJECT, path: ["default_profiles"], names: asList(state.page.defaults), label: "default profiles", open: openProfile })),
  h("h2", {}, "Catalog", h("small", {}, changed().length ? "Exports follow the catalog until these changes are published." : "It is up to date."),
    h("span.right", {}, isDirty() && h("small", {}, "Save first."),
      button("publish", "Publish", () => ask("publish"), { className: "primary", disabled: isDirty() || !changed().length }))),
  h("table", {}, h("tbody", {}, changed().flatMap((e) => e.changes.map((change, i) =>
    h("tr", {}, h("td", {}, h("b", {}, i === 0 && e.name)), h("td", {}, h(`span.badge.${change.class}`, {}, change.class)), h("td", {}, change.text)))))),
];

onChange(() => {
  const { profile, export: shown } = state.page;
  const main = state.view === "profile" && profile ? [profileEditor(), preview(false)] : state.view === "export" && shown ? exportEditor() : projectEditor();
  redraw({ bar: bar(), nav: nav(), main });
});

document.addEventListener("focusin", ({ target }) => (document.getElementById("help").textContent = target.title));
document.addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) save();
  else if (event.key === "/" && event.target.tagName !== "INPUT") document.getElementById("filter").focus();
  else if (event.key === "ArrowDown" && event.target.matches("select.add")) event.target.showPicker(); // the arrow alone would add the first
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => isDirty() && event.preventDefault());
ask("preview", { reload: true });
