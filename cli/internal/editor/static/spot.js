import { edit } from "./actions.js";
import { contentOf, isEditable, state } from "./state.js";
import { asList, at, isIndex, pointer } from "./tree.js";

// A Spot is one place in a file, with all that is needed to show and edit it. It lasts for one drawing of the page.
export class Spot {
  // top returns the spot of a whole file. Findings may be of any file.
  static top(file, schema, findings) {
    const isOwn = (finding) => finding.file === state.files.get(file)?.path && finding.field;
    const errors = asList(findings).filter((finding) => isOwn(finding) && finding.severity === "error");
    return new Spot({ file, path: [], label: "", value: contentOf(file), schema, errors, isLocked: !isEditable(file) });
  }

  constructor(fields) {
    Object.assign(this, fields);
  }

  // under returns the spot of a key or an item. Its label is this one's and the key, unless another is given.
  under(part, label = `${this.label} ${part}`.trim()) {
    const { properties, additionalProperties, items } = this.schema;
    const schema = isIndex(part) ? items : (at(properties, [part]) ?? additionalProperties);
    return new Spot({ ...this, path: [...this.path, part], label, value: at(this.value, [part]), schema });
  }

  // reach returns the spot at a path, whose schema is given.
  reach(path, schema) {
    return new Spot({ ...this, path: [...this.path, ...path], value: at(this.value, path), schema });
  }

  get key() {
    return this.path.at(-1);
  }

  get id() {
    return encodeURIComponent(this.file + pointer(this.path));
  }

  holds(finding) {
    return `${finding.field}/`.startsWith(`${pointer(this.path)}/`);
  }

  get isFaulty() {
    return this.errors.some((finding) => this.holds(finding));
  }

  set(value) {
    edit(this.file, { path: this.path, value });
  }

  moveTo(index) {
    edit(this.file, { path: this.path, move_to: index });
  }
}
