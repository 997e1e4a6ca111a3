// The sheet editor: rows come and go in place, and the working follows the typing. The server does the sums.
"use strict";

(() => {
  const form = document.getElementById("sheet");
  if (!form) return;
  const sections = document.getElementById("sheet-sections");
  const trouble = document.getElementById("sheet-trouble");
  const draft = FormDrafts.track(form, "sheet");
  // Whether there are changes that the browser would lose with the page.
  let unkept = false;
  let latest = 0;
  let pause;

  const typed = () => [...new FormData(form)].filter(([name]) => !["portrait", "csrfmiddlewaretoken", "draft"].includes(name));
  const keep = () => (unkept = !draft.keep(typed()) || Boolean(form.elements.portrait?.value));

  async function post(action, entries = typed()) {
    const body = new URLSearchParams([...entries, ["do", action]]);
    // These requests save nothing. With the token as a header, the server keeps no record of them.
    const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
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

  // Has the server draw the sheet's sections from these entries. Returns whether it did.
  async function redraw(action, entries) {
    sections.inert = true;
    try {
      const page = new DOMParser().parseFromString(await (await post(action, entries)).text(), "text/html");
      sections.replaceChildren(...page.getElementById(sections.id).children);
      trouble.textContent = "";
      showWhatMatters();
      return true;
    } catch {
      return false;
    } finally {
      sections.inert = false;
    }
  }

  // The draft brings its own base, so a save merges it with whatever was saved since.
  async function restore() {
    if (!(await redraw("restore", draft.content))) {
      trouble.textContent = "Your unsaved changes couldn't be shown. Reload to try again.";
      return;
    }
    const values = Object.fromEntries(draft.content);
    for (const name of ["base", "player", "was_player"]) {
      if (form.elements[name] && name in values) form.elements[name].value = values[name];
    }
    if (form.elements.no_portrait) form.elements.no_portrait.checked = "no_portrait" in values;
    FormDrafts.announce(form, draft);
  }

  async function rearrange(action) {
    clearTimeout(pause);
    latest++;
    for (const row of sections.querySelectorAll("details")) {
      row.querySelector("[type=hidden]").value = row.open ? "1" : "";
    }
    if (await redraw(action, typed())) keep();
    else trouble.textContent = "That didn't go through. What you typed is still here: try again.";
    (sections.querySelector("[autofocus]") ?? document.getElementById(`in-${action.split(":")[1]}`)).focus();
  }

  form.addEventListener("input", ({ target }) => {
    keep();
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
      unkept = false;
    }
  });
  addEventListener("beforeunload", (event) => unkept && event.preventDefault());
  showWhatMatters();
  if (FormDrafts.sent) keep();
  else if (draft.content) restore();
})();
