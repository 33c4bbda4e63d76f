// h makes an element. Children that are not nodes become text, so no name is ever read as HTML.
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (key.includes("-") || key === "list") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat(9).filter((child) => child || child === 0));
  return element;
}

// redraw replaces what the elements hold, and keeps the focus and what is being typed.
export function redraw(contents) {
  const { id, value, selectionStart, selectionEnd, dataset } = document.activeElement;
  redraw.busy = true; // removing a focused input fires its change
  for (const [where, children] of Object.entries(contents)) {
    document.getElementById(where).replaceChildren(...h("div", {}, children).childNodes);
  }
  redraw.busy = false;
  const active = id && document.getElementById(id);
  if (!active) return;
  active.focus({ preventScroll: true });
  if (selectionStart == null) return;
  if (dataset.typed) Object.assign(active, { value }).dataset.typed = "yes";
  active.setSelectionRange(selectionStart, selectionEnd);
}

export const asList = (value) => (value == null ? [] : [value].flat());

export const button = (id, label, onclick, more = {}) => h("button", { id, onclick, type: "button", ...more }, label);

export const findingsList = (findings, withColumn = true) =>
  asList(findings).map((f) =>
    h(`p.finding.${f.severity}`, {}, h("b", {}, f.code || f.severity), " ",
      withColumn && f.column && `${f.column}: `, f.message, f.fix && `; ${f.fix}`));
