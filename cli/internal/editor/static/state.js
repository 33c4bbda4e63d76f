// What the page knows besides the draft: where the user is, what the server last said, and what is open.
import * as draft from "./draft.js";
import { restructures, same } from "./tree.js";

// The place is kept in the address, so that a reload and the Back button find it again.
const home = {
  view: "export", target: "",
  profile: "", list: "",
  export: "", column: "",
  text: "", only: "", rule: "", // of a search
};

export const placeIn = (hash) => ({ ...home, ...Object.fromEntries(new URLSearchParams(hash.slice(1))) });

export const hashOf = (place) => "#" + new URLSearchParams(Object.entries(place).filter(([, value]) => value !== ""));

// newView returns what is forgotten when the user goes elsewhere.
export const newView = () => ({
  // opened has the ids of the fields that show although they are empty.
  opened: new Set(),
  // layer is the index of the shared settings that an export's page edits, or -1 for the export's own.
  layer: -1,
  showsAllColumns: false,
  hasRevealed: false,
  searchLimit: 200,
});

export const state = {
  place: placeIn(location.hash),
  view: newView(),

  // page is the server's last answer, files its files by name, and asked the place and the draft that it is for.
  page: null,
  files: new Map(),
  asked: null,

  // typing is {id, text, ...} for the field in use, which shows the text as it was typed.
  typing: null,
  // picker is {id, text} for the open list of choices.
  picker: null,
  // texts has what is typed in the boxes that edit no file, by id.
  texts: new Map(),
  // ignored are the profiles that do not count as covering a column. If it is null, the server chooses.
  ignored: null,
  statement: "ddl",

  // status is the outcome of the last action, outage why the last request failed, and notices wait to be read.
  status: null,
  outage: "",
  notices: [],
};

export function say(text, failed = false) {
  state.status = { text, failed };
}

export const titleOf = (name) => (name === draft.PROJECT ? (state.page?.file ?? "the project file") : name);

// isInConflict reports whether a file has changed on disk under its draft.
export function isInConflict(name) {
  const version = draft.current().get(name)?.base.version;
  const saved = state.files.get(name);
  return version !== undefined && Boolean(saved?.conflict) && saved.version !== version;
}

export function isEditable(name) {
  const isNew = draft.current().get(name)?.base.version === "";
  return !isInConflict(name) && (state.files.get(name)?.editable ?? isNew);
}

// contentOf returns a file's tree as the page shows it.
export function contentOf(name) {
  const saved = state.files.get(name);
  if (!draft.current().has(name) || isInConflict(name)) return saved?.content;
  return draft.contentOf(name, state.asked?.files.get(name), saved?.edited);
}

// isRestructured reports whether a file's items have moved since the last answer, whose indexes are then of no use.
export function isRestructured(name) {
  const moves = (files) => (files.get(name)?.steps ?? []).filter(restructures).map((step) => step.id);
  return !same(moves(draft.current()), moves(state.asked.files));
}

let listener = () => {};

export function onChange(draw) {
  listener = draw;
}

export const redraw = () => listener();
