// The page's state: what is shown, the unsaved edits, and the server's last answer for them.
export const state = { view: "export", profile: "", export: "", target: "", edits: {}, page: null, filter: "", added: new Set(), open: new Set(), sql: "ddl" };

export const PROJECT = "";
export const isDirty = () => Object.keys(state.edits).length > 0;

let draw = () => {};
let queue = Promise.resolve();
let waiting = 0;

export function onChange(listener) {
  draw = listener;
}

export function say(message, failed = false) {
  Object.assign(document.getElementById("status"), { textContent: message, className: failed ? "error" : "" });
}

// ask sends the state, one request at a time. Of several previews that wait, only the last is sent.
export function ask(action = "preview", more = {}) {
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    if (--waiting > 0 && action === "preview" && !more.reload) return;
    try {
      const { edits, profile, target } = state;
      const body = JSON.stringify({ edits, profile, target, export: state.export, ...more });
      const reply = await fetch(`api/${action}${location.search}`, { method: "POST", body });
      if (!reply.ok) throw new Error(await reply.text());
      state.page = await reply.json();
      if (action === "save") state.edits = {};
      say(state.page.fault || { save: "Saved.", publish: "Published." }[action] || "", Boolean(state.page.fault));
    } catch (error) {
      say(error.message, true);
    }
    if (waiting > 0) return;
    if (state.page) draw();
    document.body.ariaBusy = "false";
  });
}

export function edit(file, op) {
  const version = file === PROJECT ? state.page.version : file === state.page.profile?.name ? state.page.profile.version : "";
  (state.edits[file] ??= { version, ops: [] }).ops.push(op);
  ask();
}

export function show(changes) {
  Object.assign(state, changes);
  ask();
}

export const redisplay = () => draw();
