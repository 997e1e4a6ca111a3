// An encounter's test: starts it by Enter, moves its progress bar, and shows the results when it is over.
"use strict";

(() => {
  // Among the encounter's other fields, Enter would only save.
  const asking = document.getElementById("test");
  asking?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    asking.querySelector("[value=test]").click();
  });

  const form = document.querySelector("[data-progress]");
  if (!form) return;
  let cancelling = false;
  form.addEventListener("submit", () => (cancelling = true));

  async function look() {
    const label = form.querySelector("label");
    try {
      const response = await fetch(form.dataset.progress);
      // A seat that is lost has nothing to wait for, and the page will say why.
      const { finished, done, words } = response.status === 403 ? { finished: true } : await response.json();
      if (cancelling) return;
      if (finished) return location.replace(location.pathname);
      form.querySelector("progress").value = done;
      label.textContent = words;
    } catch {
      label.textContent = "The server doesn't answer. Trying again…";
    }
    setTimeout(look, 700);
  }
  look();
})();
