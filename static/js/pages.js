// Every page but the table: a sign that a form is on its way, and the open tab brought into view.
"use strict";

(() => {
  const busy = document.getElementById("busy");

  // On the window, so that a page's own script has had its chance to take the form over.
  addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
    if (defaultPrevented || form.method !== "post") return;
    const uploads = [...form.querySelectorAll("[type=file]")].some((field) => field.files.length);
    busy.textContent = uploads ? "Sending the file…" : "Working…";
    submitter?.setAttribute("data-busy", "");
  });
  // The back button brings a page back just as it was left.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    busy.textContent = "";
    for (const button of document.querySelectorAll("[data-busy]")) button.removeAttribute("data-busy");
    // A press from now on is meant, and the server must not take it for a repeat of the last.
    for (const form of document.querySelectorAll("form[method=post]")) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "returned", value: Date.now() }));
    }
  });

  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
})();
