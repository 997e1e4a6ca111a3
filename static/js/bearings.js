// The map in words is fetched when it is asked for, so that no push has to carry it.
"use strict";

(() => {
  const box = document.getElementById("map-description");
  let asked = 0;

  async function load(who) {
    const turn = ++asked;
    const response = await fetch(`${box.dataset.url}?${new URLSearchParams({ who })}`).catch(() => null);
    const html = response?.ok ? await response.text() : "<p>The table can't be reached. Close this, and try again.</p>";
    if (turn !== asked) return;
    Idiomorph.morph(box, html, { morphStyle: "innerHTML" });
    if (!who) box.focus();
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest('[data-opens="map-dialog"]')) return;
    box.textContent = "Looking…";
    load("");
  });
  box?.addEventListener("change", ({ target }) => load(target.value));
})();
