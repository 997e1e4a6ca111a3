// The table's page: forms and taps become orders, and pushed partials are morphed into place.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const table = byId("table");
  const viewport = new Viewport(table);
  const title = document.title;
  const MOST_ENTRIES = 150;
  const SMALLEST_SQUARE = 15;
  const DRAFTING = /^(tap|typed|add|remove|repeat|stay|when|safe|yields|target|catch)\b/;
  const STATES = {
    live: "Live",
    connecting: "Connecting",
    polling: "Slow line",
    offline: "Offline",
    unsent: "Not sent yet",
  };

  // By an order's id, what to do with its form when it is answered.
  const senders = new Map();

  // A stub stands for a part that the page has already. The morph may pair it with any element, so it is filled first.
  const STUB = /<\w+ id="([\w-]+)" data-same><\/\w+>/g;
  const filled = (html) => html.replace(STUB, (_, id) => byId(id)?.outerHTML ?? (line.refresh(), ""));

  let toastTimer;
  let wake;
  function toast(text, refused, lasting) {
    const box = byId("toast");
    box.textContent = text;
    box.classList.toggle("refused", Boolean(refused));
    clearTimeout(toastTimer);
    const fade = () => (toastTimer = setTimeout(() => (box.textContent = ""), 4000 + 50 * text.length));
    // A lasting one waits for someone who may be looking away.
    wake = lasting ? fade : null;
    if (!lasting) fade();
  }
  for (const sign of ["pointerdown", "keydown"]) document.addEventListener(sign, () => (wake?.(), (wake = null)));

  // A new question can appear under a finger that is still coming down, so it ignores its first instants.
  const moments = () => Array.from(document.querySelectorAll("[data-prompt]"), (each) => each.dataset.prompt);
  let lastMoments = moments();
  let fight;
  let inspected;

  function afterChange() {
    if (moments().some((each, index) => !lastMoments.includes(each) || (!index && each !== lastMoments[0]))) {
      PressGuard.settle();
    }
    const fresh = document.querySelector(".exchange.own");
    if (fresh && !lastMoments.includes(fresh.dataset.prompt)) byId("dock").scrollTop = 0;
    lastMoments = moments();
    if (inspected !== byId("inspector")?.ariaLabel) byId("inspector")?.scrollIntoView({ block: "nearest" });
    inspected = byId("inspector")?.ariaLabel;
    if (fight !== byId("bar").dataset.fight) frameFight();
    else viewport.show();
    const mine = Boolean(byId("waiting")?.hasAttribute("data-mine"));
    document.title = (mine ? "● Your move · " : "") + title;
    Alerts.turn(mine);
    Announcer.tell();
    Shortcuts.label();
    table.classList.toggle("takes-taps", Boolean(document.querySelector("[data-takes-taps]")));
  }

  let newsMarked = false;
  document.addEventListener("visibilitychange", () => (newsMarked = false));
  function markNews() {
    byId("news")?.remove();
    byId("lines").insertAdjacentHTML("beforeend", '<p id="news">New since your last visit</p>');
    newsMarked = true;
  }

  // On a phone, the chronicle's end is often off the screen or behind the desk.
  const whispers = () => Array.from(byId("lines").querySelectorAll(".whisper"));
  function toastWhisper(known) {
    const last = whispers().findLast((each) => !known.includes(each.id) && !each.querySelector(".write"));
    if (!last) return;
    const { left, top, width, height } = last.getBoundingClientRect();
    if (last.contains(document.elementFromPoint(left + width / 2, top + height / 2))) return;
    toast(`${last.querySelector(".voice").textContent.trim()}. It is in the chronicle.`);
  }

  // A poll and a new socket may both bring the same lines. Under Idiomorph's extension, htmx would also keep
  // the element that wraps them, and the next morph would then close whatever was open in them.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target, fragment } }) => {
    if (target.id !== "lines" || fragment.querySelector("#lines")) return;
    fragment.replaceChildren(...Array.from(fragment.firstElementChild.children).filter(({ id }) => !byId(id)));
  });

  function swap(html, order) {
    const scroll = byId("scroll");
    const following = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 60;
    if (document.hidden && !newsMarked && html.includes("beforeend:#lines")) markNews();
    const refocus = Focus.keep(table.hasAttribute("data-sending"));
    const known = whispers().map(({ id }) => id);
    const rechoose = UserInput.keep();
    const guardMoved = order ? null : PressGuard.watchPlaces();
    htmx.swap(table, filled(html), { swapStyle: "none", swapDelay: 0, settleDelay: 0 });
    rechoose();
    TextDrafts.restore();
    if (following) scroll.scrollTop = scroll.scrollHeight;
    // An evening's lines would slow a phone, so the old ones go back behind "Show earlier" when nobody reads them.
    if (following && byId("lines").children.length > MOST_ENTRIES && !scroll.contains(document.activeElement)) line.refresh();
    afterChange();
    refocus();
    guardMoved?.();
    if (!order && html.includes("beforeend:#lines")) toastWhisper(known);
  }

  function show(head, html, order) {
    const sender = senders.get(order?.id);
    if (order) {
      senders.delete(order.id);
      PressGuard.answered(order);
      if (sender) sender.tidy(head.ok);
      else if (head.ok) TextDrafts.posted(order);
    }
    if (html) swap(html, order);
    else if (order) TextDrafts.restore();
    if (html || order) PressGuard.mark();
    labelSeal();
    Timers.set(head.now);
    const rescued = sender && !head.ok && sender.rescue();
    if (rescued) toast(`${head.notice} What you wrote is in the box under the chronicle.`, true, true);
    else if (head.notice) toast(head.notice, !head.ok, head.lasting);
    else if (order) toast("");
  }

  function state(name, unsent) {
    const badge = byId("connection");
    table.toggleAttribute("data-sending", unsent > 0);
    if (badge.dataset.state === name) return;
    badge.dataset.state = name;
    badge.firstChild.textContent = STATES[name];
  }

  const line = new Connection(table.dataset.url, table.dataset.mark, table.dataset.seat, { show, state }, "polls" in table.dataset);

  // Until the orders that change a board are answered, nobody knows that it still holds or is as it was sealed.
  function labelSeal() {
    const button = document.querySelector('[data-drafting] :is([data-label="Hold"], [data-label="Confirm"])');
    if (!button) return;
    const { who } = Fields.of(button.form);
    const changing = line.outbox.some((order) => order.who === who && DRAFTING.test(order.op));
    const label = changing ? "Seal" : button.dataset.label;
    if (button.firstChild.data !== label) button.firstChild.data = label;
  }

  function give(fields) {
    const order = line.send({ ...fields, fight: byId("bar").dataset.fight });
    labelSeal();
    return order;
  }

  function send(form, extra) {
    if (form.id === "override") return;
    const order = give({ ...Fields.of(form), op: form.dataset.order, ...extra });
    if (order) senders.set(order.id, { tidy: Fields.remember(form, order), rescue: TextDrafts.insure(form) });
    return order;
  }

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (!("order" in form.dataset)) return;
    event.preventDefault();
    // Enter in a field that sends itself has raised a change already.
    if (!submitter || PressGuard.isLocked(submitter) || PressGuard.tooSoon(submitter)) return;
    if (submitter.value === "end") form.closest(".menu")?.removeAttribute("open");
    const fields = submitter.name ? { [submitter.name]: submitter.value } : {};
    if (submitter.dataset.label && submitter.firstChild.data === "Hold") fields.hold = "1";
    const order = send(form, fields);
    if (order) PressGuard.sent(order, submitter);
  });

  // A door on the GM's map carries its own order, which comes before any tap.
  document.addEventListener(
    "click",
    (event) => {
      const op = event.target.closest("#map [data-op]")?.dataset.op;
      if (!op) return;
      event.stopPropagation();
      PressGuard.sent(give({ op }));
    },
    true,
  );

  document.addEventListener("focusin", ({ target }) => "selects" in target.dataset && target.select());

  document.addEventListener("change", ({ target }) => {
    if (!target.hasAttribute("data-on-change")) return;
    const order = send(target.form, {});
    if (order && target.matches("[type=checkbox], [type=radio]")) PressGuard.sent(order);
  });

  function frameFight() {
    fight = byId("bar").dataset.fight;
    for (const box of document.querySelectorAll(".middle, #stage")) box.scrollTop = 0;
    viewport.frame(SMALLEST_SQUARE);
  }

  function tap(event) {
    const form = document.querySelector("[data-takes-taps]");
    if (!form || PressGuard.isLocked(form)) return;
    const [x, y] = viewport.at(event).map((squares) => String(Math.floor(100 * squares)));
    // Where each tap on a foe adds an attack, two quick ones are meant as two.
    const counted = form.dataset.takesTaps === "counted";
    const order = give({ ...Fields.of(form), op: "tap", x, y, counted: counted ? "1" : "" });
    if (!counted) PressGuard.sent(order, form.dataset.takesTaps === "answer" ? form : null);
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
    if (target.closest("#map")) tap(event);
  });

  // What someone unfolds may lie below its pane's edge. A fold that a push opens moves nothing.
  document.addEventListener("click", ({ target }) => {
    const fold = target.closest("details:not(.menu) > summary")?.parentElement;
    const shown = fold?.closest(".combatant") ?? fold;
    if (fold) requestAnimationFrame(() => fold.open && shown.scrollIntoView({ block: "nearest" }));
  });

  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || document.querySelector("dialog[open]")) return;
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.open = false;
    }
  });

  // An open menu would cover whatever Tab reaches next.
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || target.closest("dialog")) return;
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  });

  const newsTop = byId("news") && byId("news").offsetTop - byId("lines").offsetTop - 40;
  byId("scroll").scrollTop = newsTop ?? byId("scroll").scrollHeight;
  TextDrafts.restore();
  afterChange();
  labelSeal();
  byId(location.hash.slice(1))?.scrollIntoView({ block: "nearest" });
})();
