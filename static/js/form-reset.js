// A form's fields as an order, and what becomes of them when the order is answered.
"use strict";

const Fields = (() => {
  const override = () => document.getElementById("override");
  const lists = (names, name) => Boolean(names?.split(" ").includes(name));
  const contents = (field) => `${field.checked} ${field.value}`;

  // The clock and each prompt say in `data-state` what they show, and an order passes that on.
  const stateOf = (element) => JSON.parse(element?.dataset.state ?? "{}");

  function of(form) {
    const fields = {};
    // On the dashboard, one reason serves whichever override comes next.
    if (form.closest("#dashboard")) Object.assign(fields, Object.fromEntries(new FormData(override())));
    for (const [name, value] of new FormData(form)) {
      fields[name] = name in fields ? `${fields[name]},${value}` : value;
    }
    const shared = form.querySelector("[data-version]");
    if (shared) fields.version = TextDrafts.versionOf(shared);
    return { ...stateOf(document.getElementById("clock")), ...stateOf(form.closest("[data-state]")), ...fields };
  }

  // Call it when the form's order is given, and what it gives with the answer, before the swap.
  function remember(form, order) {
    const sent = new Map(Array.from(form.elements, (field) => [field, contents(field)]));
    const name = order.op.split("?")[0];
    const keeps = name === "panel" || lists(form.dataset.keeps, name);

    // A refusal leaves what was typed, but a field that shows a stored value goes back to it.
    function isSpent(field, ok) {
      if (sent.get(field) !== contents(field)) return false;
      if (!ok) return field.matches("[data-on-change]:not(textarea)");
      return !keeps || lists(field.dataset.usedBy, name);
    }

    return (ok) => {
      const spent = Array.from(form.elements).filter((field) => isSpent(field, ok));
      // A text that the server merges takes each save's id as its version. Of any other, a conflict is told once.
      const shared = form.querySelector("[data-version]");
      if (shared && !("merges" in shared.dataset)) TextDrafts.forgetVersion(shared);
      else if (shared && ok) TextDrafts.setVersion(shared, order.id);
      spent.forEach(TextDrafts.forget);
      UserInput.reset(form, spent);
      if (!ok || keeps) return;
      if (form.closest("#dashboard") && form.id !== "notes" && name !== "dashboard") override().reset();
      if ("closes" in form.dataset && spent.length === sent.size) form.closest("details").open = false;
    };
  }

  return { of, remember };
})();
