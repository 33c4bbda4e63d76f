// The page of a profile.
import { adjust, createProfile } from "./actions.js";
import { badge, button, counted, h } from "./dom.js";
import { attributes, field, nameBox, profileList } from "./fields.js";
import { findingsList, hint } from "./findings.js";
import { addedColumns, requirements, rules, tests } from "./lists.js";
import { preview } from "./preview.js";
import { Spot } from "./spot.js";
import { isEditable, isRestructured, state } from "./state.js";
import { asList } from "./tree.js";

// Each list of a profile has a tab. Results names the part of the server's answer that is about its items.
const tabs = [
  { key: "rules", title: "Rules", note: "The first that matches a column wins.", table: rules, results: "rules" },
  { key: "add", title: "Added columns", note: "They follow the source's columns.", table: addedColumns },
  {
    key: "require", title: "Requirements", note: "They check the final columns.",
    table: requirements, results: "requirements",
  },
  { key: "tests", title: "Tests", note: "They run as you type.", table: tests, results: "tests" },
];
const lists = tabs.map(({ key }) => key);

export function profilePage(name) {
  const answer = state.page.profile?.name === name ? state.page.profile : null;
  // What the server has said of an item would be shown on another.
  const results = answer && !isRestructured(name) ? answer : {};
  const findings = [...asList(results.findings), ...asList(results.rules).flatMap((rule) => asList(rule.findings))];
  const top = Spot.top(name, state.page.schema, findings);
  const isOfAnItem = (f) => f.file === answer.file && lists.some((key) => f.field?.startsWith(`/${key}/`));
  const ofItems = findings.filter(isOfAnItem);
  const shown = tabs.find(({ key }) => key === state.place.list) ?? tabs[0];
  const tab = ({ key, title }) => {
    const count = asList(top.under(key).value).length;
    const isFaulty = top.under(key).isFaulty || asList(results[key]).some((test) => test.failures?.length > 0);
    return button(`tab-${key}`, [title, " ", count > 0 && badge(isFaulty ? "error" : "plain", count)],
      () => adjust({ list: key }), { "aria-pressed": key === shown.key, "aria-label": title });
  };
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
    results === answer && usage(answer, findings),
    h("h2.tabs", {}, tabs.map(tab), h("small", {}, shown.note)),
    shown.table(top.under(shown.key), ofItems, asList(results[shown.results])),
    preview(),
  ];
}

const settings = (top) =>
  attributes(new Spot({ ...top, label: "settings" }), { except: ["description", "include", "scope", ...lists] });

function usage({ attached, in_scope, out_of_scope }, findings) {
  const isBroken = findings.some((f) => f.severity === "error");
  if (attached === 0 && isBroken) return null; // a profile with errors reaches no column
  if (attached === 0) {
    return hint("No export uses this profile, so its rules win nothing. Attach it to an export, or make it a default.");
  }
  if (in_scope === attached) return null;
  return hint(`It applies to ${in_scope} of the ${counted(attached, "export")} that use it. `,
    `One is out of scope: ${out_of_scope}.`);
}
