import { h } from "./dom.js";
import { asList } from "./tree.js";

// findingsList shows findings. Remedy may return a button for one.
export function findingsList(findings, { withColumn = true, remedy = () => null } = {}) {
  return h("div.findings", {}, asList(findings).map((f) => {
    const subject = [f.export, withColumn && f.column].filter(Boolean).join(".");
    return h(`p.finding.${f.severity}`, {},
      h("b", {}, f.code || f.severity), " ", f.target && `${f.target}: `, subject && `${subject}: `,
      f.message, f.fix && `; ${f.fix}`, " ", remedy(f));
  }));
}

export const findingsRow = (key, width, findings, options) =>
  findings.length > 0 && h("tr.faults", { key }, h("td", { colspan: width }, findingsList(findings, options)));

export const hint = (...text) => h("p.hint", {}, text);
