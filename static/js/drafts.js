// Writing in progress is kept in the browser until it is posted, so that a reload never loses it.
"use strict";

const Drafts = (() => {
  const FIELDS = "textarea[id], form[id] input:is([name=text], [name=note])";
  const { seat } = document.getElementById("table").dataset;
  const keyOf = (field) => `ticktable-draft-${seat}-${field.id || `${field.form.id}-${field.name}`}`;
  const kept = (field) => field.matches(FIELDS);
  const quietly = (action) => {
    try {
      return action();
    } catch {}
  };

  document.addEventListener("input", ({ target }) => {
    if (kept(target)) quietly(() => localStorage.setItem(keyOf(target), target.value));
  });

  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey) && !repeat && target.id === "post") target.form.requestSubmit();
  });

  const forget = (field) => kept(field) && quietly(() => localStorage.removeItem(keyOf(field)));

  return {
    forget,
    // An order from before a reload has no form to reset, and its words must not wait to be posted again.
    posted(order) {
      for (const field of document.querySelectorAll(FIELDS)) {
        if (!field.value || field.value !== order?.[field.name]) continue;
        field.value = "";
        forget(field);
      }
    },
    restore(touched) {
      for (const field of document.querySelectorAll(FIELDS)) {
        const draft = !touched.has(field) && quietly(() => localStorage.getItem(keyOf(field)));
        if (!draft) continue;
        field.value = draft;
        touched.add(field);
        field.closest("details")?.setAttribute("open", "");
      }
    },
  };
})();
