// The page that lists columns of all exports.
import { adjust, openExport, openProfile } from "./actions.js";
import { button, counted, h, headings } from "./dom.js";
import { hint } from "./findings.js";
import { columnCells, columnTitles, decidersCell, targetChooser } from "./preview.js";
import { contentOf, state } from "./state.js";
import { asList, at } from "./tree.js";

export function searchPage() {
  const list = state.page.columns;
  const oninput = ({ target }) => adjust({ text: target.value }, { typed: true });
  return [
    h("h1", {}, "Columns", targetChooser()),
    h("div.line", {},
      h("input.search", {
        id: "search", type: "search", value: state.place.text, oninput, "data-plain": "",
        placeholder: "Name, glob or /regex/", "aria-label": "Find a column",
        title: "A part of a column's name, before or after renaming, or a pattern as in a rule.",
      }),
      kindChooser()),
    list && state.place.only === "uncovered" && ignoredChooser(list),
    list && results(list),
  ];
}

function kindChooser() {
  const { only, profile, rule } = state.place;
  const kinds = [
    ["", "All columns"],
    ["uncovered", "That no rule covers"],
    ["refused", `That ${state.page.target} refuses`],
  ];
  if (rule !== "") {
    const name = `${profile}/${at(contentOf(profile), ["rules", Number(rule), "name"]) ?? `#${Number(rule) + 1}`}`;
    kinds.push(["won", `That ${name} wins`], ["lost", `That ${name} loses`]);
  }
  const onchange = ({ target }) => adjust({ only: target.value });
  return [
    h("select", { id: "only", "aria-label": "Which columns", value: only, onchange },
      kinds.map(([value, text]) => h("option", { value }, text))),
    rule !== "" && button("back", `Back to ${profile}`, () => openProfile(profile), { class: "link" }),
  ];
}

function ignoredChooser(list) {
  const ignored = state.ignored ?? asList(list.ignored);
  const toggle = (name) => {
    state.ignored = ignored.includes(name) ? ignored.filter((other) => other !== name) : [...ignored, name];
    adjust({});
  };
  const checkbox = (name) => h("label", { key: name },
    h("input", { type: "checkbox", checked: !ignored.includes(name), onchange: () => toggle(name) }), name);
  return h("p.line", {}, h("small", {}, "Count the rules of"), asList(list.profiles).map(checkbox));
}

function results({ found, total, fault }) {
  if (fault) return h("p.finding.error", {}, fault);
  const shown = asList(found);
  const row = (c) => h("tr", {},
    h("td", {}, h("button.link", { type: "button", onclick: () => openExport(c.export, c.source) }, c.export)),
    columnCells(c), decidersCell(c), h("td", {}, h("small", {}, c.note)));
  const showMore = () => {
    state.view.searchLimit *= 5;
    adjust({});
  };
  return [
    hint(counted(total, "column")),
    total > 0 && h("table.columns", {},
      headings(["Export", ...columnTitles(), "Decided by", ""]),
      h("tbody", {}, shown.map(row))),
    shown.length < total && button("more", `Show more of the other ${total - shown.length}`, showMore),
  ];
}
