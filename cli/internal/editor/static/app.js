// The editor's start: it draws the page whenever something changes, and listens for the keys.
import * as actions from "./actions.js";
import { focusOn, h, render } from "./dom.js";
import * as draft from "./draft.js";
import { exportPage } from "./export.js";
import { hint } from "./findings.js";
import { bar, nav, notices } from "./frame.js";
import { closePickerOutside } from "./picker.js";
import { profilePage } from "./profile.js";
import { projectPage } from "./project.js";
import { searchPage } from "./search.js";
import { activity } from "./server.js";
import { onChange, state } from "./state.js";

const element = (id) => document.getElementById(id);

function main() {
  const { page, place } = state;
  const missing = (what) => hint(activity() ? "Reading…" : `There is no ${what}. Choose another from the list.`);
  if (!page) return hint(activity() ? "Reading the sources…" : "Mend what is said below, and press Reload.");
  if (place.view === "search") return searchPage();
  if (place.view === "project" || (place.view === "export" && !page.exports)) return projectPage();
  if (place.view === "profile") {
    const isThere = state.files.has(place.profile) || draft.current().has(place.profile);
    if (!isThere || place.profile === draft.PROJECT) return missing(`profile called ${place.profile}`);
    return h("div", { key: `profile ${place.profile}` }, profilePage(place.profile));
  }
  const isThere = page.export && [page.export.name, ""].includes(place.export);
  if (!isThere) return missing(`export called ${place.export}`);
  return h("div", { key: `export ${page.export.name}` }, exportPage(page.export));
}

function draw() {
  const focused = document.activeElement;
  render(element("bar"), bar());
  render(element("nav"), state.page && nav());
  render(element("main"), main());
  render(element("notices"), notices());
  render(element("status"), state.status && h(state.status.failed ? "span.error" : "span", {}, state.status.text));
  document.body.ariaBusy = String(activity() !== null);
  if (document.activeElement !== focused) focusOn(focused.id); // its element has moved
  revealColumn();
}

// revealColumn scrolls to the column that a search has led to, once it is there.
function revealColumn() {
  const row = document.querySelector('tr[aria-current="true"]');
  if (!row || state.view.hasRevealed) return;
  state.view.hasRevealed = true;
  row.scrollIntoView({ block: "center" });
}

function commandOf({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const isCommand = (ctrlKey || metaKey) && !altKey;
  if (!isCommand) return key === "/" && !target.matches("input, textarea, select") ? () => focusOn("filter") : null;
  const letter = key.toLowerCase();
  if (letter === "s") return actions.save;
  if (target.matches("[data-plain]")) return null; // a box that edits no file has the browser's own undo
  if (letter === "z") return shiftKey ? actions.redo : actions.undo;
  return letter === "y" ? actions.redo : null;
}

document.addEventListener("keydown", (event) => {
  const command = event.key && commandOf(event);
  if (!command) return;
  event.preventDefault();
  command();
});
document.addEventListener("focusin", ({ target }) => render(element("help"), target.title));
document.addEventListener("focusin", closePickerOutside);
document.addEventListener("pointerdown", closePickerOutside);
addEventListener("popstate", actions.arrive);
addEventListener("beforeunload", (event) => draft.isDirty() && event.preventDefault());
onChange(draw);
actions.reload();
