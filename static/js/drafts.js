// Writing in progress is kept in the browser until it is posted, so that a reload never loses it.
"use strict";

const Drafts = (() => {
  const FIELDS = "textarea[id], form[id] input:is([name=text], [name=note])";
  const { touched } = Choices;
  const { seat } = document.getElementById("table").dataset;
  const keyOf = (field) => `ticktable-draft-${seat}-${field.id || `${field.form.id}-${field.name}`}`;
  const kept = (field) => field.matches(FIELDS);
  const quietly = (action) => {
    try {
      return action();
    } catch {}
  };

  // A post's reader and voice are part of its draft, or a whisper could come back addressed to all.
  const ADDRESS = `ticktable-address-${seat}`;
  const post = () => document.getElementById("post");
  let address = {};

  document.addEventListener("input", ({ target }) => {
    const posting = target.form?.id === "composer";
    if (posting && target.matches("select")) address[target.name] = [target.value, target.selectedOptions[0].text];
    const field = posting ? post() : target;
    if (kept(field)) quietly(() => localStorage.setItem(keyOf(field), field.value));
    if (posting) quietly(() => localStorage.setItem(ADDRESS, JSON.stringify(address)));
  });

  // A reader who has left stays chosen, so that the server refuses the post.
  function readdress({ elements }) {
    for (const [name, [value, label]] of Object.entries(address)) {
      const select = elements[name];
      if (!Array.from(select.options).some((each) => each.value === value)) {
        select.add(Object.assign(new Option(label.replace(/( \(gone\))?$/, " (gone)"), value), { className: "gone" }));
      }
      select.value = value;
    }
  }

  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey) && !repeat && target.id === "post") target.form.requestSubmit();
  });

  function forget(field) {
    if (kept(field)) quietly(() => localStorage.removeItem(keyOf(field)));
    if (field !== post()) return;
    address = {};
    quietly(() => localStorage.removeItem(ADDRESS));
    for (const option of field.form.querySelectorAll(".gone")) option.remove();
  }

  return {
    forget,
    // An order from before a reload has no form to reset, and its words must not wait to be posted again.
    posted(order) {
      for (const field of document.querySelectorAll(FIELDS)) {
        if (!field.value || field.value !== order?.[field.name]) continue;
        field.value = "";
        forget(field);
        if (field === post()) field.form.reset();
      }
    },
    restore() {
      for (const field of document.querySelectorAll(FIELDS)) {
        const draft = !touched.has(field) && quietly(() => localStorage.getItem(keyOf(field)));
        if (!draft) continue;
        field.value = draft;
        touched.add(field);
        field.closest("details")?.setAttribute("open", "");
        if (field === post()) address = quietly(() => JSON.parse(localStorage.getItem(ADDRESS))) ?? {};
      }
      if (post()) readdress(post().form);
    },
  };
})();
