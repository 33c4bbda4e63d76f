// The draft is the user's unsaved work, and only this module changes it. For each edited file it has a base, which
// is the file as it was read, and the steps made on that. Every change gives a new Map, so undo keeps the old ones.
import { at, isIndex, replayed, restructures, same, withoutStep } from "./tree.js";

// PROJECT stands for the project file, among the names of profiles.
export const PROJECT = "";

// The address has the server's token, so a draft never reaches another project.
const storageKey = `draft ${location.search}`;

let files = new Map(JSON.parse(sessionStorage.getItem(storageKey)));
// Each of these is {files, place}, where place is what the page showed when the change was made.
let past = [];
let future = [];
// growing is the step that the next keystroke in its field replaces, so that a word is one step.
let growing = null;

export const current = () => files;
export const isDirty = () => files.size > 0;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const undoDepth = () => past.length;

function keep(changed) {
  files = changed;
  try {
    sessionStorage.setItem(storageKey, JSON.stringify([...files]));
  } catch {
    sessionStorage.removeItem(storageKey); // it is full, and an older draft must not come back
  }
}

function withFile(all, name, file) {
  const changed = new Map(all).set(name, file);
  const isNew = file?.base.version === "";
  if (!isNew && !file?.steps.length) changed.delete(name);
  return changed;
}

function change(changed) {
  past.push({ files, place: location.hash });
  future = [];
  seal();
  keep(changed);
}

// seal makes the next keystroke start a step of its own.
export function seal() {
  growing = null;
}

// add makes a step. Saved is the file as the page shows it, in case this is the first.
export function add(name, { version, content, text }, step) {
  const { base, steps } = files.get(name) ?? { base: { version, content, text }, steps: [] };
  change(withFile(files, name, { base, steps: [...steps, { ...step, id: crypto.randomUUID() }] }));
}

// type is add for a keystroke.
export function type(name, saved, step) {
  const file = files.get(name);
  const last = file?.steps.at(-1);
  if (last && last.id === growing && same(last.path, step.path)) {
    keep(withFile(files, name, { ...file, steps: file.steps.with(-1, { ...last, value: step.value }) }));
    return;
  }
  add(name, saved, step);
  growing = files.get(name).steps.at(-1).id;
}

// create starts a profile that is not on disk, from another's text and unsaved steps.
export function create(name, { content, text }, steps) {
  change(withFile(files, name, { base: { version: "", content, text }, steps }));
}

export function discard(names) {
  change(names.reduce((all, name) => withFile(all, name, null), files));
}

// undo and redo return the place of the change.
export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

function travel(from, to) {
  const { files: restored, place } = from.pop();
  to.push({ files, place });
  seal();
  keep(restored);
  return place;
}

// rewrite changes one file in the draft and in all its history, where it rests on a version.
function rewrite(name, version, rewritten) {
  const inAll = (all) => {
    const file = all.get(name);
    return file?.base.version === version ? withFile(all, name, rewritten(file)) : all;
  };
  keep(inAll(files));
  const stillDiffer = (moments) => {
    const all = moments.map((moment) => ({ ...moment, files: inAll(moment.files) }));
    return all.filter((moment, i) => !isSameDraft(moment.files, all[i + 1]?.files ?? files));
  };
  past = stillDiffer(past);
  future = stillDiffer(future);
}

function isSameDraft(a, b) {
  const outline = (all) => [...all].map(([name, { steps }]) => [name, steps.map((step) => step.id)]).sort();
  return same(outline(a), outline(b));
}

const startsWith = (steps, first) => first.every((step, i) => step.id === steps[i]?.id);

// forgetSaved takes out the steps that a save has written, and puts the later ones on the new file.
export function forgetSaved(name, sent, { version, content, text }) {
  rewrite(name, sent.base.version, ({ steps }) => ({
    base: { version, content, text },
    steps: startsWith(steps, sent.steps) ? steps.slice(sent.steps.length) : [],
  }));
}

// forgetOldest makes the first changes final, once all that they have led to is saved.
export function forgetOldest(count) {
  past = past.slice(count);
}

// forgetRefused takes out a step that the file cannot take.
export function forgetRefused(name, sent, refused) {
  rewrite(name, sent.base.version, (file) => {
    const hasIt = file.steps.some((step) => same(step, refused));
    return hasIt ? { ...file, steps: withoutStep(file.base.content, file.steps, refused) } : file;
  });
}

// rebase puts the steps on a file that has changed on disk, if what they touch has not. It reports whether it did.
export function rebase(name, sent, { version, content, text }) {
  const isUntouched = ({ base, steps }) =>
    steps.flatMap((step) => touched(name, step)).every((path) => same(at(base.content, path), at(content, path)));
  if (sent.base.version === "" || version === "") return false;
  const base = { version, content, text };
  rewrite(name, sent.base.version, (file) => (isUntouched(file) ? { ...file, base } : file));
  return files.get(name)?.base.version === version;
}

// touched returns the paths that must hold the same as before, for a step to mean the same.
function touched(name, { path }) {
  const isInEntry = name === PROJECT && path[0] === "exports";
  const index = path.findIndex((part, depth) => isIndex(part) && !(isInEntry && depth === 1));
  const part = index < 0 ? path : path.slice(0, index === path.length - 1 ? index : index + 1);
  return isInEntry ? [part, [...path.slice(0, 2), "identity"]] : [part];
}

// contentOf returns an edited file's tree. Only the server knows which aliases follow an edit, so this builds on
// its answer to the steps that it has seen, if those are still there.
export function contentOf(name, seen, answer) {
  const { base, steps } = files.get(name);
  const isOfUse = answer != null && seen?.base.version === base.version && startsWith(steps, seen.steps);
  if (!isOfUse) return replayed(base.content, steps);
  const last = seen.steps.at(-1);
  const mayHaveGrown = last && !restructures(last);
  return replayed(answer, steps.slice(seen.steps.length - (mayHaveGrown ? 1 : 0)));
}
