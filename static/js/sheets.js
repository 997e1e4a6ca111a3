// The sheet editor: rows come and go in place, and the working follows the typing. The server does the sums.
"use strict";

(() => {
  const form = document.getElementById("sheet");
  if (!form) return;
  const sections = document.getElementById("sheet-sections");
  const trouble = document.getElementById("sheet-trouble");
  let unsaved = Boolean(form.querySelector(".sheet-problems"));
  let latest = 0;
  let pause;

  async function post(action) {
    const body = new FormData(form);
    body.delete("portrait");
    body.set("do", action);
    // These requests save nothing. With the token as a header, the server keeps no record of them.
    const headers = { "X-CSRFToken": body.get("csrfmiddlewaretoken") };
    body.delete("csrfmiddlewaretoken");
    const response = await fetch(form.action, { method: "POST", headers, body });
    if (!response.ok) throw new Error(response.statusText);
    return response;
  }

  // A box with something in it stays, so that nothing is saved unseen.
  function showWhatMatters() {
    for (const box of sections.querySelectorAll("[data-only-for]")) {
      const chosen = box.parentElement.querySelector("select").value;
      const input = box.querySelector("input, select");
      const filled = input.type === "checkbox" ? input.checked : input.value;
      box.hidden = !box.dataset.onlyFor.split(" ").includes(chosen) && !filled;
    }
  }

  async function showWorking() {
    const turn = ++latest;
    const working = await post("working").then((response) => response.json(), () => ({}));
    if (turn !== latest) return;
    for (const line of sections.querySelectorAll("[data-working]")) {
      line.textContent = working[line.dataset.working] ?? "";
    }
  }

  async function rearrange(action) {
    clearTimeout(pause);
    latest++;
    for (const row of sections.querySelectorAll("details")) {
      row.querySelector("[type=hidden]").value = row.open ? "1" : "";
    }
    const answer = post(action);
    sections.inert = true;
    try {
      const page = new DOMParser().parseFromString(await (await answer).text(), "text/html");
      sections.replaceChildren(...page.getElementById(sections.id).children);
      trouble.textContent = "";
      unsaved = true;
    } catch {
      trouble.textContent = "That didn't go through. What you typed is still here: try again.";
    }
    sections.inert = false;
    showWhatMatters();
    (sections.querySelector("[autofocus]") ?? document.getElementById(`in-${action.split(":")[1]}`)).focus();
  }

  form.addEventListener("input", ({ target }) => {
    unsaved = true;
    if (target.name.endsWith(".name")) target.closest("details").querySelector("b").textContent = target.value;
    if (target.matches("select")) showWhatMatters();
    clearTimeout(pause);
    pause = setTimeout(showWorking, 300);
  });
  form.addEventListener("submit", (event) => {
    const action = event.submitter?.value ?? "";
    if (action.includes(":")) {
      event.preventDefault();
      rearrange(action);
    } else {
      unsaved = false;
    }
  });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  showWhatMatters();
})();
