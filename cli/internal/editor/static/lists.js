// The lists of a profile. Each takes the findings about its items, and what the server has counted for them.
import { go } from "./actions.js";
import { badge, button, h } from "./dom.js";
import { attributes, field } from "./fields.js";
import { recordTable } from "./records.js";
import { asList } from "./tree.js";

// cell has a title for narrow screens, where a table has no headings.
const cell = (title, ...content) => h("td", { "data-title": title }, content);

const nameCell = (item, ...more) => cell("Name", field(item.under("name"), `#${item.key + 1}`), more);

export const addedColumns = (list, findings) => recordTable(list, {
  noun: "column",
  titles: ["Name", "Value and attributes"],
  cells: (item) => [nameCell(item), cell("Value and attributes", attributes(item, { except: ["name"] }))],
  fresh: (number) => ({ name: `_added_${number}` }),
  findings,
});

export const rules = (list, findings, results) => recordTable(list, {
  noun: "rule",
  titles: ["Name", "Match", "", "Target", "Columns"],
  cells: (rule, i) => [
    nameCell(rule, attributes(rule, { except: ["name", "match", "target"] })),
    cell("Match", attributes(rule.under("match"))),
    h("td.arrow", {}, "→"),
    cell("Target", attributes(rule.under("target"))),
    h("td.count", {}, results[i] ? tally(rule, results[i]) : "…"),
  ],
  fresh: (number) => ({ name: `rule-${number}` }),
  findings,
});

function tally(rule, { won, lost, unmatched }) {
  const link = (only, text) => button(`${only} ${rule.id}`, text,
    () => go({ view: "search", profile: rule.file, only, rule: String(rule.key) }),
    { class: `link ${only}`, title: "List these columns" });
  return [
    link("won", `wins ${won}`),
    lost > 0 && link("lost", `loses ${lost}`),
    asList(unmatched).map((pattern) => h("small.warning", {}, `nothing matches ${pattern}`)),
  ];
}

export const requirements = (list, findings, results) => recordTable(list, {
  noun: "requirement",
  titles: ["Name", "Match", "Assertion", "Columns"],
  cells(item) {
    const result = results.find(({ requirement }) => requirement === item.value?.name);
    return [
      nameCell(item),
      cell("Match", attributes(item.under("match"))),
      cell("Assertion", h("div.line", {},
        field(item.under("assert"), "assert"), attributes(item, { except: ["name", "match", "assert"] }))),
      h("td.count", {}, result && [
        h("small", {}, `checks ${result.matched}`),
        result.failed > 0 && h("small.error", {}, `fails ${result.failed}`),
        result.waived > 0 && h("small", {}, `waives ${result.waived}`),
      ]),
    ];
  },
  fresh: (number) => ({ name: `requirement-${number}` }),
  findings,
});

export const tests = (list, findings, results) => recordTable(list, {
  noun: "test",
  titles: ["Name", "Column and what is expected", "Result"],
  cells: (test, i) => [
    nameCell(test),
    cell("", h("div.form", {},
      ["column", "override", "expect"].map((key) =>
        [h("span", {}, key), h("div", { key }, attributes(test.under(key)))]),
      h("span", {}, "values"), values(test))),
    h("td", {}, results[i] && outcome(asList(results[i].failures))),
  ],
  fresh: (number) => ({ column: { name: `column_${number}`, type: "string" } }),
  findings,
});

const values = (test) => recordTable(test.under("values"), {
  noun: `${test.label} value`,
  titles: [""],
  cells: (value) => cell("", attributes(value)),
  fresh: () => ({ in: "" }),
});

const outcome = (failures) =>
  failures.length === 0 ? badge("safe", "passes") : failures.map((failure) => h("p.finding.error", {}, failure));
