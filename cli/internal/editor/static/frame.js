// What surrounds every page: the bar, the list of profiles and exports, and the notices.
import * as actions from "./actions.js";
import { badge, button, h } from "./dom.js";
import * as draft from "./draft.js";
import { nameBox } from "./fields.js";
import { changedExports } from "./project.js";
import { activity } from "./server.js";
import { isInConflict, redraw, state, titleOf } from "./state.js";
import { described } from "./text.js";
import { asList } from "./tree.js";

const activities = { preview: "Working…", save: "Saving…", publish: "Publishing…" };

export function bar() {
  const edited = [...draft.current().keys()];
  const discard = () => {
    const isWanted = edited.length === 1 || confirm(`Discard the edits to ${edited.map(titleOf).join(", ")}?`);
    if (isWanted) actions.discard(edited);
  };
  return [
    button("skip", "Skip to the editor", () => document.getElementById("main").focus(), { class: "skip" }),
    h("b.logo", {}, "typejig"),
    h("small.activity", {}, activities[activity()]),
    h("small.unsaved", {}, edited.length > 0 && `Unsaved: ${edited.map(titleOf).join(", ")}`),
    h("span.actions", {},
      button("undo", "Undo", actions.undo, { disabled: !actions.canUndo(), title: "Ctrl+Z" }),
      button("redo", "Redo", actions.redo, { disabled: !actions.canRedo(), title: "Ctrl+Shift+Z" }),
      button("reload", "Reload", actions.reload, { title: "Read the sources again. Your edits stay." }),
      button("discard", "Discard", discard, { disabled: edited.length === 0 || !actions.canDiscard() }),
      button("save", "Save", actions.save, { class: edited.length > 0 ? "primary" : "", title: "Ctrl+S" })),
  ];
}

const link = (id, label, isCurrent, open, mark) =>
  button(id, [h("span", {}, label), mark], open, { "aria-current": isCurrent, "aria-label": label });

export function nav() {
  const { page, place } = state;
  const filter = state.texts.get("filter") ?? "";
  const oninput = ({ target }) => {
    state.texts.set("filter", target.value);
    redraw();
  };
  const isFound = (name) => name.toLowerCase().includes(filter.toLowerCase());
  const isListed = (name) => filter !== "" || name === place.profile || !asList(page.builtin).includes(name);
  const exports = asList(page.exports).filter((e) => isFound(e.name));
  const changed = changedExports().length;
  const refused = asList(page.exports).filter((e) => e.refused).length;
  return [
    link("project", "Project and catalog", place.view === "project", () => actions.go({ view: "project" }),
      changed > 0 && badge("warn", changed, "Exports that differ from the catalog")),
    link("columns", "Find columns", place.view === "search", () => actions.go({ view: "search", text: filter })),
    refused > 0 && link("refused", `Refused by ${page.target}`, false,
      () => actions.go({ view: "search", only: "refused" }),
      badge("error", refused, "Exports that the target cannot take")),
    h("input", {
      id: "filter", type: "search", value: filter, oninput, "data-plain": "",
      placeholder: "Filter (press /)", "aria-label": "Filter",
    }),
    h("h3", {}, "Profiles"),
    asList(page.profiles).filter((name) => isFound(name) && isListed(name)).map(profileLink),
    nameBox("new-profile", actions.createProfile, {
      placeholder: "+ New profile", "aria-label": "New profile", title: "Type a name, and press Enter.",
    }),
    h("h3", {}, `Exports (${exports.length})`),
    exports.map(exportLink),
  ];
}

const profileLink = (name) => link(`profile ${name}`, name,
  state.place.view === "profile" && state.place.profile === name, () => actions.openProfile(name),
  draft.current().has(name) && badge("warn", "edited"));

const exportLink = ({ name, severity, refused }) => link(`export ${name}`, name,
  state.place.view === "export" && (state.place.export || state.page.export?.name) === name,
  () => actions.openExport(name),
  severity && badge(severity, refused ? "refused" : severity));

export function notices() {
  const edited = [...draft.current().keys()];
  const dismiss = (text) => () => {
    state.notices = state.notices.filter((other) => other !== text);
    redraw();
  };
  // A refusal and a conflict have notices of their own.
  const isStuck = ([, file]) => file.trouble && file.refused === null && !file.conflict;
  return [
    state.outage && notice("error", state.outage, edited.map(editsOf)),
    state.page?.fault && notice("error", `The preview shows the saved files: ${state.page.fault}`),
    [...state.files].filter(isStuck).map(([name, file]) =>
      notice("error", file.trouble, edited.includes(name) && discardOne(name))),
    edited.filter(isInConflict).map((name) => notice("error",
      `${titleOf(name)} has changed on disk where you have edited it. The page shows the new file. `,
      "To edit it, discard your edits to it.", discardOne(name), editsOf(name))),
    state.notices.map((text) => notice("warning", text, h("button", { type: "button", onclick: dismiss(text) }, "OK"))),
  ];
}

const notice = (severity, ...content) => h(`div.finding.${severity}`, {}, content);

const discardOne = (name) => button(`discard ${name}`, `Discard the edits to ${titleOf(name)}`,
  () => actions.discard([name]), { disabled: !actions.canDiscard() });

// editsOf lists a file's unsaved steps, so that they can be made again.
const editsOf = (name) => h("details", { key: name },
  h("summary", {}, `Your edits to ${titleOf(name)}`),
  h("pre", {}, draft.current().get(name).steps.map(described).join("\n")));
