// Resets the fields of a form whose press has been answered, but not those that were changed since it was sent.

const includesName = (names, name) => Boolean(names?.split(" ").includes(name));
const contents = (field) => `${field.checked} ${field.value}`;

// Call it when the press is sent, and the function that it returns when the answer comes, before the swap.
function prepare(form, press) {
  const sent = new Map(Array.from(form.elements, (field) => [field, contents(field)]));
  const name = press.op.split("?")[0];
  const keepsInput = Array.from(form.querySelectorAll("[data-panel]")).some(({ value }) => value === press.op) || includesName(form.dataset.keeps, name);

  // A refusal leaves what was typed, but a field that shows a stored value goes back to it.
  function shouldReset(field, ok) {
    if (sent.get(field) !== contents(field)) return false;
    if (!ok) return field.matches("[hx-post]:not(textarea)");
    return !keepsInput || includesName(field.dataset.usedBy, name);
  }

  return (ok) => {
    const toReset = Array.from(form.elements).filter((field) => shouldReset(field, ok));
    // A text that the server merges takes each save's id as its version. Any other reports a conflict only once.
    const versioned = form.querySelector("[data-version]");
    if (versioned && !("merges" in versioned.dataset)) TextDrafts.forgetVersion(versioned);
    else if (versioned && ok) TextDrafts.setVersion(versioned, press.id);
    toReset.forEach(TextDrafts.forget);
    UserInput.reset(form, toReset);
    if (!ok || keepsInput) return;
    if (form.closest("#dashboard") && form.id !== "notes" && name !== "dashboard") byId("override").reset();
    if ("closes" in form.dataset && toReset.length === sent.size) form.closest("details").open = false;
  };
}

window.FormReset = { prepare };
