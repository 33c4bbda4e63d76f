import { button, focusOn, h } from "./dom.js";
import { redraw, state } from "./state.js";

// picker is a button that opens a list of options, each {name, help, pick}. Typing only narrows the list, whereas
// a select would take the first letter for a choice.
export function picker(id, text, label, options) {
  const isOpen = state.picker?.id === id;
  const open = () => {
    state.picker = { id, text: "" };
    redraw();
    focusOn("picker");
  };
  return h("span.picker", {},
    button(id, text, open, { class: "add", "aria-label": label, "aria-expanded": isOpen }),
    isOpen && list(id, options));
}

function list(id, options) {
  const typed = state.picker.text.trim().toLowerCase();
  const rank = ({ name }) => (name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2);
  const found = options.filter(({ name }) => name.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
  const close = () => focusOn(id);
  const choose = (option) => {
    close();
    option.pick();
  };
  const oninput = ({ target }) => {
    state.picker.text = target.value;
    redraw();
  };
  const onkeydown = (event) => {
    const { key, target } = event;
    if (key === "Escape") close();
    else if (key === "ArrowDown") target.nextElementSibling?.focus();
    else if (key === "ArrowUp") target.previousElementSibling?.focus();
    else if (key === "Enter" && target.id === "picker" && typed && found.length > 0) choose(found[0]);
    else return;
    event.preventDefault();
  };
  // Some browsers give a clicked button no focus, and the list would close before the click.
  const onmousedown = (event) => event.target.id === "picker" || event.preventDefault();
  return h("div.options", { onkeydown, onmousedown },
    h("input", {
      id: "picker", value: state.picker.text, oninput, "aria-label": "Find", autocomplete: "off", "data-plain": "",
    }),
    found.map((option) => button(`option ${option.name}`, option.name, () => choose(option), { title: option.help })));
}

// closePickerOutside closes the open list once the focus or the pointer goes elsewhere.
export function closePickerOutside({ target }) {
  if (!state.picker || target.closest(".options")) return;
  state.picker = null;
  redraw();
}
