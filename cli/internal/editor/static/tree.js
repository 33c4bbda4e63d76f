// A tree is a YAML file's content. A path leads into it by keys, which are strings, and indexes, which are numbers.
// A step is {path, value} to set a value, with null to remove it, or {path, move_to} to move a list's item.
// Trees are never changed in place.

// asList takes a single value as a list of one, as the loader does.
export const asList = (value) => (value == null ? [] : [value].flat());

export const asMapping = (value) => (value && typeof value === "object" && !Array.isArray(value) ? value : {});

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export const isIndex = (part) => typeof part === "number";

export const restructures = (step) => isIndex(step.path.at(-1));

function child(tree, part) {
  if (isIndex(part)) return asList(tree)[part];
  return Object.hasOwn(asMapping(tree), part) ? tree[part] : undefined;
}

export const at = (tree, path) => path.reduce(child, tree);

// pointer spells a path as a finding's field does.
export const pointer = (path) =>
  path.map((part) => "/" + String(part).replaceAll("~", "~0").replaceAll("/", "~1")).join("");

export function applied(tree, step, path = step.path) {
  if (path.length === 0) return step.value;
  const [part, ...rest] = path;
  const value = applied(child(tree, part), step, rest);
  if (!isIndex(part)) {
    const mapping = { ...asMapping(tree), [part]: value };
    if (value == null) delete mapping[part];
    return mapping;
  }
  const list = asList(tree);
  if (value != null) return list.toSpliced(part, 1, value);
  const others = list.toSpliced(part, 1);
  return step.move_to == null ? others : others.toSpliced(step.move_to, 0, list[part]);
}

export const replayed = (tree, steps) => steps.reduce((sofar, step) => applied(sofar, step), tree);

// withoutStep leaves out one step, and changes the indexes of the later ones so that they reach the same items.
export function withoutStep(tree, steps, left) {
  let had = marked(tree);
  let has = had;
  const kept = [];
  for (const step of steps) {
    const value = marked(step.value);
    const moved = same(step, left) ? null : relocated(step, had, has);
    had = applied(had, { ...step, value });
    if (!moved) continue;
    has = applied(has, { ...moved, value });
    kept.push(moved);
  }
  return kept;
}

// An item's mark stays with it when it is edited or moved.
const mark = Symbol("mark");

function marked(tree) {
  if (Array.isArray(tree)) return tree.map(marked);
  if (tree == null || typeof tree !== "object") return tree;
  const entries = Object.entries(tree).map(([key, value]) => [key, marked(value)]);
  return { ...Object.fromEntries(entries), [mark]: Symbol() };
}

// relocated returns a step that was made on one tree as it applies to another, or null if its item is not there.
function relocated(step, from, to) {
  const path = [];
  const indexOf = (depth, index) => {
    const item = asList(at(from, step.path.slice(0, depth)))[index];
    const list = asList(at(to, path.slice(0, depth)));
    return item === undefined ? list.length : list.findIndex((other) => other?.[mark] === item?.[mark]);
  };
  for (const [depth, part] of step.path.entries()) {
    path.push(isIndex(part) ? indexOf(depth, part) : part);
  }
  const moveTo = step.move_to == null ? undefined : indexOf(path.length - 1, step.move_to);
  return path.includes(-1) || moveTo === -1 ? null : { ...step, path, move_to: moveTo };
}
