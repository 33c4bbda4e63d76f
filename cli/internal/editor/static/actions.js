// What the user can do. Each action changes the draft or the place at once, and then asks the server.
import * as draft from "./draft.js";
import * as server from "./server.js";
import { hashOf, newView, placeIn, redraw, say, state } from "./state.js";
import { restructures } from "./tree.js";

const typingPause = 250;

// go shows another place.
export function go(changes) {
  const { profile, export: shown, target } = state.place;
  history.pushState(null, "", hashOf({ ...placeIn(""), profile, export: shown, target, ...changes }));
  arrive();
}

// arrive shows the place that the address has.
export function arrive() {
  Object.assign(state, { place: placeIn(location.hash), view: newView(), typing: null, picker: null, status: null });
  document.getElementById("main").scrollTo(0, 0);
  server.preview();
}

// adjust changes what the current place shows.
export function adjust(changes, { typed = false } = {}) {
  state.place = { ...state.place, ...changes };
  history.replaceState(null, "", hashOf(state.place));
  server.preview({ delay: typed ? typingPause : 0 });
}

export const openProfile = (profile) => go({ view: "profile", profile });

export const openExport = (name, column = "") => go({ view: "export", export: name, column });

function changed(delay = 0) {
  state.status = null;
  server.preview({ delay });
}

export function edit(name, step) {
  if (restructures(step)) state.view.opened.clear(); // the ids of fields go by index
  state.typing = null;
  draft.add(name, state.files.get(name) ?? {}, step);
  changed();
}

export function type(name, step) {
  draft.type(name, state.files.get(name) ?? {}, step);
  changed(typingPause);
}

// createProfile starts an empty profile, or a copy of another with its unsaved edits. It reports whether it did.
export function createProfile(name, original) {
  const taken = [...state.page.profiles, ...draft.current().keys()];
  const isTaken = taken.some((other) => other.toLowerCase() === name.toLowerCase()); // some file systems ignore case
  if (isTaken || !/^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u.test(name)) {
    say("Choose a name of letters, digits, - and _ that no profile has.", true);
    redraw();
    return false;
  }
  const edited = draft.current().get(original);
  draft.create(name, edited?.base ?? state.files.get(original) ?? { content: null, text: "" }, edited?.steps ?? []);
  openProfile(name);
  return true;
}

export function save() {
  if (draft.isDirty()) return server.save();
  say("There is nothing to save.");
  redraw();
}

// While a save runs, the steps that it has sent must stay as they are.
export const canUndo = () => draft.canUndo() && !server.isWriting();
export const canRedo = () => draft.canRedo() && !server.isWriting();
export const canDiscard = () => !server.isWriting();

export const undo = () => canUndo() && returnTo(draft.undo());
export const redo = () => canRedo() && returnTo(draft.redo());

function returnTo(hash) {
  const [here, there] = [state.place, placeIn(hash)];
  const isElsewhere = ["view", here.view, "list"].some((key) => here[key] !== there[key]);
  state.typing = null;
  if (isElsewhere) go({ ...there, target: here.target });
  changed();
}

export function discard(names) {
  draft.discard(names);
  state.typing = null;
  state.view.opened.clear();
  changed();
  say("Discarded. Undo brings the edits back.");
  redraw();
}

export function reload() {
  state.status = null;
  server.preview({ reload: true });
}
