// Writing in progress is kept in the browser until it is posted, so that a reload never loses it.
"use strict";

const Drafts = (() => {
  const keyOf = (field) => `ticktable-draft-${document.getElementById("table").dataset.seat}-${field.id}`;
  const kept = (field) => field.matches("textarea[id]");
  const quietly = (action) => {
    try {
      return action();
    } catch {}
  };

  document.addEventListener("input", ({ target }) => {
    if (kept(target)) quietly(() => localStorage.setItem(keyOf(target), target.value));
  });

  return {
    forget: (field) => kept(field) && quietly(() => localStorage.removeItem(keyOf(field))),
    restore(touched) {
      for (const field of document.querySelectorAll("textarea[id]")) {
        const draft = !touched.has(field) && quietly(() => localStorage.getItem(keyOf(field)));
        if (!draft) continue;
        field.value = draft;
        touched.add(field);
        field.closest("details")?.setAttribute("open", "");
      }
    },
  };
})();
