// How values are spelled in a box, and read back from it.
import { asList, asMapping, same } from "./tree.js";

// An empty box means no value, so these stand for the empty ones.
const emptyText = '""';
const emptyList = "[]";

export const isList = (schema) => schema.type.includes("array");

// Commas separate a list's items, except in quotes, in a /regular expression/, and in (...) or {...}.
const quoted = /(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=\s*(?:,|$))/;
const expression = /\/.+?\/(?=\s*(?:,|$))/;
const bare = /(?=\S)(?:\([^()]*\)|\{[^{}]*\}|[^,])+/;
const item = new RegExp(`(${quoted.source})|${expression.source}|${bare.source}`, "g");

// People also type a list as the file has it. In a glob such as [a-c]*[de], the first bracket closes earlier.
const inBrackets = /^\s*\[((?:[^[\]]|\[[^[\]]*\])*)\]\s*$/;

function split(text) {
  const items = inBrackets.exec(text)?.[1] ?? text;
  return [...items.matchAll(item)].map(([whole, inQuotes]) => (inQuotes ? unquoted(inQuotes) : whole.trim()));
}

function unquoted(text) {
  if (text.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1); // a backslash that escapes nothing stands for itself
  }
}

function joined(items) {
  if (items.length === 0) return emptyList;
  const needsQuotes = (text) => /[\r\n]/.test(text) || !same(split(text), [text]);
  const text = items.map((one) => (needsQuotes(one) ? JSON.stringify(one) : one)).join(", ");
  return same(split(text), items) ? text : items.map((one) => JSON.stringify(one)).join(", ");
}

export function spelled(value, schema) {
  if (value == null) return "";
  if (isList(schema)) return joined(asList(value).map((one) => summary(one ?? "")));
  return value === "" ? emptyText : summary(value);
}

// parsed returns the value of a box's text, or null for none. A list of one stays a list if it was one.
export function parsed(text, schema, wasList) {
  if (isList(schema)) {
    const items = split(text);
    if (items.length === 0) return inBrackets.test(text) ? [] : null;
    return items.length === 1 && !wasList ? items[0] : items;
  }
  if (text === "") return null;
  if (text === emptyText) return "";
  if (schema.type[0] === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  return schema.type[0] === "integer" && /^\s*-?\d{1,15}\s*$/.test(text) ? Number(text) : text;
}

// summary spells any value on one line, to be read.
export function summary(value) {
  if (Array.isArray(value)) return `[${value.map(summary).join(", ")}]`;
  if (value == null || typeof value !== "object") return String(value);
  return `{${Object.entries(asMapping(value)).map(([key, one]) => `${key}: ${summary(one)}`).join(", ")}}`;
}

export function described({ path, value, move_to }) {
  const where = path.map((part) => (typeof part === "number" ? `#${part + 1}` : part)).join(" ");
  if (move_to != null) return `${where}: moved to #${move_to + 1}`;
  return value == null ? `${where}: removed` : `${where}: ${summary(value)}`;
}
