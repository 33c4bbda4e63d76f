// The page of a profile.
import { createProfile, go } from "./actions.js";
import { badge, button, counted, h } from "./dom.js";
import { attributes, field, nameBox, profileList } from "./fields.js";
import { findingsList, hint } from "./findings.js";
import { preview } from "./preview.js";
import { addedColumns, cell, nameCell, recordTable } from "./records.js";
import { Spot } from "./spot.js";
import { isEditable, isRestructured, state } from "./state.js";
import { asList } from "./tree.js";

const lists = ["rules", "add", "require", "tests"];

export function profilePage(name) {
  const answer = state.page.profile?.name === name ? state.page.profile : null;
  // What the server has said of an item would be shown on another.
  const results = answer && !isRestructured(name) ? answer : {};
  const findings = [...asList(results.findings), ...asList(results.rules).flatMap((rule) => asList(rule.findings))];
  const top = Spot.top(name, state.page.schema, findings);
  const isOfAnItem = (f) => f.file === answer.file && lists.some((key) => f.field?.startsWith(`/${key}/`));
  const ofItems = findings.filter(isOfAnItem);
  const section = (title, note) => h("h2", { key: title }, title, h("small", {}, note));
  return [
    h("h1", {}, name,
      h("small", {}, answer?.file, answer && !isEditable(name) && " (read only)"),
      nameBox("copy", (copy) => createProfile(copy, name), {
        placeholder: "Copy as…",
        "aria-label": "Copy under a new name",
        title: "A profile's name is its file's. Type another, and press Enter to make a copy.",
      })),
    h("div.form", {},
      h("span", {}, "Description"), field(top.under("description")),
      h("span", {}, "Includes"), profileList(top.under("include", "includes"), asList(top.under("include").value)),
      h("span", {}, "Scope"), h("div", { key: "scope" }, attributes(top.under("scope"))),
      h("span", {}, "Settings"), h("div", { key: "settings" }, settings(top))),
    findingsList(findings.filter((f) => !isOfAnItem(f))),
    answer && usage(answer),
    section("Rules", "The first that matches a column wins."),
    rules(top.under("rules"), asList(results.rules), ofItems),
    section("Added columns", "They follow the source's columns in every export."),
    addedColumns(top.under("add"), ofItems),
    section("Requirements", "They check the final columns, and change none."),
    requirements(top.under("require"), asList(results.requirements), ofItems),
    section("Tests", "They run as you type, and with typejig test."),
    tests(top.under("tests"), asList(results.tests), ofItems),
    preview(),
  ];
}

const settings = (top) =>
  attributes(new Spot({ ...top, label: "settings" }), { except: ["description", "include", "scope", ...lists] });

function usage({ attached, in_scope, out_of_scope, findings, rules }) {
  const isError = (f) => f.severity === "error";
  const isBroken = asList(findings).some(isError) || asList(rules).some((rule) => asList(rule.findings).some(isError));
  if (attached === 0 && isBroken) return null; // a profile with errors reaches no column
  if (attached === 0) {
    return hint("No export uses this profile, so its rules win nothing. Attach it to an export, or make it a default.");
  }
  if (in_scope === attached) return null;
  return hint(`It applies to ${in_scope} of the ${counted(attached, "export")} that use it. `,
    `One is out of scope: ${out_of_scope}.`);
}

const rules = (list, results, findings) => recordTable(list, {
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

const requirements = (list, results, findings) => recordTable(list, {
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

const tests = (list, results, findings) => recordTable(list, {
  noun: "test",
  titles: ["Name", "Column and what is expected", "Result"],
  cells: (test, i) => [
    nameCell(test),
    cell("", h("div.form", {},
      ["column", "override", "expect"].map((key) => [h("span", {}, key), h("div", { key }, attributes(test.under(key)))]),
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
