// The views describe the page, and render changes the elements to match. An element that is still wanted is never
// replaced, so it keeps the focus, the caret, and a click that has begun on it.

// h describes an element, such as "td.count". Children that are not descriptions become text, so no name is ever
// read as HTML. Siblings that come and go need a key or an id.
export function h(selector, properties = {}, ...children) {
  return { selector, properties, children };
}

export const button = (id, label, onclick, more = {}) => h("button", { id, onclick, type: "button", ...more }, label);

// removeButton ignores the second half of a double click, which would hit the item that has moved up.
export const removeButton = (id, label, remove) =>
  button(id, "×", (event) => event.detail > 1 || remove(), { "aria-label": label, title: label });

export const badge = (kind, text, title) => h(`span.badge.${kind}`, { title }, text);

export const headings = (titles) => h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, title))));

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const focusOn = (id) => document.getElementById(id)?.focus();

// drawn has the key and the properties that each node was last given.
const drawn = new WeakMap();

export function render(parent, children) {
  const wanted = keyed(children);
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key;
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child);
    update(node, key, child);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function keyed(children) {
  const wanted = new Map();
  const seen = new Map();
  for (const child of [children].flat(Infinity)) {
    if (!child && child !== 0) continue;
    const name = child.selector ? `${child.selector} ${child.properties.key ?? child.properties.id}` : "text";
    seen.set(name, (seen.get(name) ?? 0) + 1);
    wanted.set(`${name} ${seen.get(name)}`, child);
  }
  return wanted;
}

function create({ selector }) {
  if (!selector) return document.createTextNode("");
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return element;
}

function update(node, key, child) {
  if (!child.selector) {
    if (node.data !== String(child)) node.data = child;
    drawn.set(node, { key });
    return;
  }
  const before = drawn.get(node)?.properties ?? {};
  render(node, child.children); // a select needs its options before its value
  for (const name of Object.keys({ ...before, ...child.properties })) {
    setProperty(node, name, child.properties[name], before[name]);
  }
  drawn.set(node, { key, properties: child.properties });
}

const booleanAttributes = ["disabled", "readonly"];

function setProperty(element, name, value, before) {
  const userCanChange = name === "checked" || (name === "value" && element.tagName !== "OPTION");
  if (userCanChange) {
    if (element[name] !== value) element[name] = value;
  } else if (name === "key" || value === before) {
    return;
  } else if (name.startsWith("on")) {
    element[name] = value;
  } else if (booleanAttributes.includes(name)) {
    element.toggleAttribute(name, Boolean(value));
  } else if (value == null) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}
