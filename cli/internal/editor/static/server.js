// The talk with the server. One request runs at a time, and each brings the whole draft.
import * as draft from "./draft.js";
import { redraw, say, state, titleOf } from "./state.js";
import { same } from "./tree.js";

// running is {action, abort} for the request under way. What is wanted after it waits in wanted.
let running = null;
const wanted = { preview: false, reload: false, save: false };
let pause = null;

// activity is "save", "publish" or "preview" while the page waits for the server, and otherwise null.
export const activity = () => running?.action ?? (pause ? "preview" : null);

export const isWriting = () => running !== null && running.action !== "preview";

// preview asks what the draft gives. It waits for a delay, which each further call starts again.
export function preview({ reload = false, delay = 0 } = {}) {
  wanted.reload ||= reload;
  clearTimeout(pause);
  pause = setTimeout(() => {
    pause = null;
    wanted.preview = true;
    next();
  }, delay);
  redraw();
}

export function save() {
  wanted.save = true;
  if (running?.action === "preview") { // so that the save has what is there now, and not half of a later word
    running.abort.abort();
    running = null;
  }
  next();
}

export function publish() {
  if (!activity()) run("publish", { reviewed: state.page.fingerprint });
}

function next() {
  if (running) return redraw();
  if (wanted.save) {
    wanted.save = false;
    draft.seal();
    run("save", {});
  } else if (wanted.preview) {
    run("preview", { reload: wanted.reload });
  } else {
    redraw();
  }
}

async function run(action, more) {
  const asked = { place: state.place, files: draft.current(), undoDepth: draft.undoDepth() };
  const abort = new AbortController();
  running = { action, abort };
  Object.assign(wanted, { preview: false, reload: false });
  redraw();
  const { page, failure } = await post(action, { ...requestFor(asked), ...more }, abort.signal);
  if (abort.signal.aborted) return;
  running = null;
  if (page) {
    accept(action, asked, page);
  } else if (action === "preview") {
    state.outage = failure;
  } else {
    say(failure, true);
    wanted.preview = true; // it shows why
  }
  next();
}

function requestFor({ place, files }) {
  const edits = [...files].map(([name, { base, steps }]) => [name, {
    version: base.version,
    from: base.version === "" ? base.text : "",
    ops: steps.map(({ path, value, move_to }) => ({ path, value, move_to })),
  }]);
  const { text, only, profile, rule } = place;
  const columns = { text, only, profile, rule: Number(rule), ignore: state.ignored, limit: state.view.searchLimit };
  return {
    edits: Object.fromEntries(edits),
    by_file: true,
    profile: place.profile,
    export: place.export,
    target: place.target,
    catalog: place.view === "project",
    columns: place.view === "search" ? columns : null,
  };
}

async function post(action, request, signal) {
  const body = JSON.stringify(request);
  try {
    const reply = await fetch(`api/${action}${location.search}`, { method: "POST", body, signal });
    return reply.ok ? { page: await reply.json() } : { failure: (await reply.text()).trim() };
  } catch {
    return { failure: "typejig ui does not answer. If it has stopped, start it again, and open its new address." };
  }
}

function accept(action, asked, page) {
  const files = new Map(Object.entries(page.files));
  const isWhole = page.schema !== null; // after a save, the project may fail to open
  state.outage = isWhole ? "" : page.fault;
  state.files = isWhole ? files : new Map([...state.files, ...files]);
  state.page = isWhole ? withKnownColumns(page) : state.page;
  state.asked = { ...asked, files: new Map([...asked.files].filter(([name]) => !files.get(name).written)) };
  if (action === "save" && state.asked.files.size === 0) draft.forgetOldest(asked.undoDepth);
  for (const [name, sent] of asked.files) settle(name, sent, files.get(name));
  if (action === "save") report([...asked.files.keys()], files);
  if (action === "publish") say("Published.");
}

// withKnownColumns keeps the rows of an export that an edit has broken, since the user may be typing in one.
function withKnownColumns(page) {
  const [before, now] = [state.page?.export, page.export];
  if (now && !now.columns && before?.name === now.name && draft.isDirty()) {
    now.columns = before.columns?.map(({ source, source_type, added }) => ({ source, source_type, added }));
  }
  return page;
}

const refusal = "One edit was not made, and the others are kept.";

// settle brings one file's draft up to date with what the server made of it.
function settle(name, sent, file) {
  if (file.written) {
    draft.forgetSaved(name, sent, file);
  } else if (file.refused !== null) {
    const step = sent.steps[file.refused];
    draft.forgetRefused(name, sent, step);
    const notice = `${refusal} ${file.trouble}`;
    notify(notice);
    if (same(state.typing?.path, step.path)) state.typing.refusal = notice;
    wanted.preview = true;
  } else if (file.conflict && draft.rebase(name, sent, file)) {
    notify(`${titleOf(name)} has changed on disk, in other places than yours. Your edits now apply to the new file.`);
    wanted.preview = true;
  }
}

function notify(text) {
  state.notices = [...state.notices.filter((other) => other !== text), text].slice(-3);
}

function report(names, files) {
  const written = names.filter((name) => files.get(name).written).map(titleOf);
  const troubles = names.filter((name) => !files.get(name).written).map((name) => files.get(name).trouble);
  if (troubles.length > 0) {
    const outcome = written.length > 0 ? `Only ${written.join(", ")} was saved` : "Nothing was saved";
    say(`${outcome}. ${troubles.join("; ")}`, true);
  } else {
    state.notices = state.notices.filter((text) => text.startsWith(refusal));
    say(draft.isDirty() ? "Saved, but for the edits made since." : "Saved.");
  }
}
