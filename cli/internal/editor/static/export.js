// The page of an export. Its settings stand in the project file, in layers: those that it shares with other tables
// of its entry, broadest first, and then its own.
import { edit } from "./actions.js";
import { button, h, removeButton } from "./dom.js";
import { PROJECT } from "./draft.js";
import { attributes, field, profileList } from "./fields.js";
import { findingsList, hint } from "./findings.js";
import { addedColumns } from "./lists.js";
import { preview } from "./preview.js";
import { Spot } from "./spot.js";
import { redraw, state } from "./state.js";
import { summary } from "./text.js";
import { asList, asMapping, at } from "./tree.js";

// These keys of a layer have places of their own on the page, or none.
const notSettings = ["profiles", "columns", "add", "tables", "identity", "feed"];
const isSetting = (key) => !notSettings.includes(key);

export function exportPage(e) {
  const heading = h("h1", {}, e.name, h("small", {}, e.source, e.table && ` → ${e.table}`));
  const project = Spot.top(PROJECT, {}, [...asList(e.findings), ...asList(state.page.faults)]);
  const remedy = (finding) => removal(project, finding);
  if (state.page.exports.find((item) => item.name === e.name).unlisted) {
    return [heading, findingsList(e.findings, { remedy }),
      hint("This stands for an entry of the project file, not for a table. Mend the cause, and press Reload.")];
  }
  const layers = [...asList(e.shared), e.path].map((path) => project.reach(path, state.page.entry_schema));
  const layer = layers.at(state.view.layer) ?? layers.at(-1);
  const others = layers.filter((other) => other !== layer);
  const titleOf = (other) => layerTitle(other, layers);
  // alsoSet shows what the other layers say at a path.
  const alsoSet = (pick) => others.map((other) => {
    const value = pick(asMapping(other.value));
    const isSet = Object.keys(asMapping(value)).length > 0;
    return isSet && h("small.shared", {}, `For ${titleOf(other)}: ${summary(value)}`);
  });
  return [
    heading,
    h("div.form", {},
      layers.length > 1 && [h("span", { key: "layer" }, "Edit for"), layerChoice(layers, layer)],
      h("span", {}, "Profiles"), profiles(project, layers, layer),
      h("span", {}, "Settings"), h("div", { key: "settings" },
        attributes(new Spot({ ...layer, label: "settings" }), { except: notSettings }),
        alsoSet((all) => Object.fromEntries(Object.entries(all).filter(([key]) => key === "add" || isSetting(key))))),
      h("span", {}, "Added"), addedColumns(layer.under("add"), [])),
    preview({
      remedy,
      override: (name) => [
        override(layer.under("columns").under(name, name)),
        alsoSet((settings) => at(settings, ["columns", name])),
      ],
      strays: strays(layer.under("columns"), e).map(layer === layers.at(-1) ? ownStray : sharedStray),
    }),
  ];
}

function layerTitle(layer, layers) {
  if (layer === layers.at(-1)) return "this table alone";
  return layer === layers[0] ? "every table of the entry" : `every table called ${layer.key}`;
}

function layerChoice(layers, layer) {
  const onchange = ({ target }) => {
    state.view.layer = Number(target.value);
    redraw();
  };
  return h("select.layer", { id: "layer", "aria-label": "Edit for", value: String(layers.indexOf(layer)), onchange },
    layers.map((one, i) => h("option", { value: i }, layerTitle(one, layers))));
}

function profiles(project, layers, layer) {
  const own = layer.under("profiles", "profiles");
  const broader = layers.slice(0, layers.indexOf(layer)).findLast((one) => one.under("profiles").value != null);
  const isFeed = at(layers[0].value, ["feed"]) != null;
  let fallback = { names: at(project.value, ["default_profiles"]), title: "the project's defaults" };
  if (broader) {
    fallback = { names: broader.under("profiles").value, title: `those for ${layerTitle(broader, layers)}` };
  } else if (isFeed) {
    fallback = { names: [], title: "none, as a feed takes no defaults" };
  }
  const required = asList(state.page.required);
  return h("div.line", {},
    profileList(own, asList(own.value ?? fallback.names), []),
    own.value == null && h("small", {}, fallback.title),
    own.value != null && !own.isLocked && button("use-fallback", `Use ${fallback.title}`, () => own.set(null)),
    required.length > 0 && h("small.required", {}, `then, required: ${required.join(", ")}`));
}

function override(spot) {
  const always = ["rename", "type"];
  return h("div.line", {}, always.map((key) => field(spot.under(key), key)), attributes(spot, { except: always }));
}

// strays returns the overrides that name no column of this export.
function strays(columns, e) {
  const known = new Set(asList(e.columns).filter((c) => !c.added).map((c) => c.source));
  const names = Object.keys(asMapping(columns.value)).filter((name) => !known.has(name));
  return names.map((name) => columns.under(name));
}

const ownStray = (spot) => h("p.hint", { key: spot.id },
  h("b", {}, spot.key), ` is no column here, and has the override ${summary(spot.value ?? {})} `,
  !spot.isLocked && removeButton(`remove ${spot.id}`, `Remove the override of ${spot.key}`, () => spot.set(null)));

// If no table has the column, a finding says so and offers the removal.
const sharedStray = (spot) => h("p.hint", { key: spot.id },
  "For other tables of the entry: ", h("b", {}, spot.key), ` ${summary(spot.value ?? {})}`);

// removal returns a button for a finding about the settings of a table or a column that is not there.
function removal(project, { code, field: pointer = "" }) {
  const [, top, index, ...keys] = pointer.split("/").map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  const parent = { unknown_table: "tables", unknown_column: "columns" }[code];
  const path = [top, Number(index), ...keys];
  const isRemovable = parent && top === "exports" && keys.at(-2) === parent && at(project.value, path) !== undefined;
  if (!isRemovable || project.isLocked) return null;
  return button(`drop ${pointer}`, `Remove the settings of ${keys.at(-1)}`, () => edit(PROJECT, { path, value: null }));
}
