// The table that edits a list of mappings.
import { button, focusOn, h, headings, removeButton } from "./dom.js";
import { findingsRow } from "./findings.js";
import { asList } from "./tree.js";

// recordTable edits a list. Cells returns those of one item, and fresh a new item with a number that none has.
export function recordTable(list, { noun, titles, cells, fresh, findings = [] }) {
  const items = asList(list.value).map((_, i) => list.under(i, `${noun} ${i + 1}`));
  const add = () => {
    const names = items.map((item) => item.value?.name);
    let number = items.length + 1;
    while (names.includes(fresh(number).name ?? NaN)) number++;
    list.under(items.length).set(fresh(number));
    focusOn(list.under(items.length).under("name").id);
  };
  const rows = (item, i) => [
    h("tr", { key: i },
      h("td.order", {}, !list.isLocked && [moveButton(list, item, "up"), moveButton(list, item, "down")]),
      cells(item, i),
      h("td.remove", {},
        !list.isLocked && removeButton(`remove ${item.id}`, `Remove ${item.label}`, () => item.set(null)))),
    findingsRow(i, titles.length + 2, findings.filter((finding) => item.holds(finding))),
  ];
  return h("div.records", { key: list.id },
    items.length > 0 && h("table", {},
      titles.some(Boolean) && headings(["", ...titles, ""]),
      h("tbody", {}, items.map(rows))),
    !list.isLocked && button(`append ${list.id}`, `+ Add a ${noun}`, add, { class: "add" }));
}

function moveButton(list, item, direction) {
  const to = item.key + (direction === "up" ? -1 : 1);
  const isPossible = to >= 0 && to < asList(list.value).length;
  const move = (event) => {
    if (!isPossible || event.detail > 1) return; // the second half of a double click would move it back
    item.moveTo(to);
    focusOn(`${direction} ${list.under(to).id}`); // so that pressing it again moves the same item
  };
  // A disabled button could not keep the focus.
  const properties = { "aria-label": `Move ${item.label} ${direction}`, "aria-disabled": !isPossible };
  return button(`${direction} ${item.id}`, direction === "up" ? "↑" : "↓", move, properties);
}
