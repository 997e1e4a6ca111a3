// One press gives one order, to the button that was seen. Three things stand in the way of a second:
// a prompt is locked while its answer is on its way, a shield lies under the finger for a moment,
// and a button that has just taken another's place can't be hit.
"use strict";

const PressGuard = (() => {
  const DOUBLE_TAP = 500;
  const SETTLING = 450;
  const BUTTONS = "form[data-order] button";
  // Turning to another combatant decides nothing.
  const BROWSING = '[value^="focus?"], [value^="panel?who="]';
  const table = document.getElementById("table");

  // By the ids of their orders, those that the server hasn't answered.
  const pending = new Map();
  const movedUntil = new WeakMap();

  // Where the latest press came down, or null if it was a key's.
  let pointer = null;
  document.addEventListener("pointerdown", ({ clientX, clientY }) => (pointer = [clientX, clientY]), true);
  document.addEventListener("keydown", () => (pointer = null), true);

  function shield([x, y], duration) {
    const cover = Object.assign(document.createElement("div"), { className: "tap-guard" });
    Object.assign(cover.style, { left: `${x}px`, top: `${y}px` });
    // Focus stays where it is, and so does an open menu.
    cover.addEventListener("mousedown", (event) => event.preventDefault());
    cover.addEventListener("click", (event) => event.stopPropagation());
    document.body.append(cover);
    setTimeout(() => cover.remove(), duration);
  }

  let settling;
  function settle() {
    table.toggleAttribute("data-settling", true);
    clearTimeout(settling);
    settling = setTimeout(() => table.removeAttribute("data-settling"), SETTLING);
  }

  // A form beside a prompt may say in `data-answers` that it belongs to it.
  function promptOf(control) {
    const { prompt, answers } = control.closest("[data-prompt], [data-answers]")?.dataset ?? {};
    return prompt ?? answers ?? control.closest("form");
  }
  // A draft can be changed again before the answer comes. Anything else answers its whole prompt.
  const decides = (button) => !button.matches(`${BROWSING}, [data-drafting] button:not([data-commits])`);

  // `control` is a button, or a form that takes a tap on the map.
  function isLocked(control) {
    return Array.from(pending.values()).some(
      ({ prompt, value, decisive }) =>
        prompt === promptOf(control) && (decisive ? !control.matches(BROWSING) : value && value === control.value),
    );
  }

  const tooSoon = (button) =>
    table.hasAttribute("data-settling") && Boolean(button.closest("#prompts, #undo")) && !button.matches(BROWSING) &&
    (!pointer || Boolean(button.closest("#prompts")));

  // A morph takes these attributes off, so they are put back after each.
  function mark() {
    const pressed = (button) => Array.from(pending.values()).some(({ value }) => value && value === button.value);
    for (const button of document.querySelectorAll(BUTTONS)) {
      const locked = isLocked(button);
      if (locked) button.setAttribute("aria-disabled", "true");
      else button.removeAttribute("aria-disabled");
      button.toggleAttribute("data-pressed", locked && pressed(button));
      button.toggleAttribute("data-moved", movedUntil.get(button) > performance.now());
    }
  }

  // `control` is a button, or the form of a question that a tap on the map has answered. Others lock nothing.
  function sent(order, control) {
    const press = { pointer };
    if (control) Object.assign(press, { prompt: promptOf(control), value: control.value, decisive: decides(control) });
    pending.set(order.id, press);
    if (pointer) shield(pointer, DOUBLE_TAP);
    mark();
  }

  // On a slow line, someone who saw nothing happen presses again just as the answer arrives.
  function answered(order) {
    const press = pending.get(order.id);
    pending.delete(order.id);
    if (press?.pointer) shield(press.pointer, SETTLING);
    else if (press?.decisive && press.value) settle();
  }

  // Call it before a swap that someone else has caused, and what it gives afterwards.
  function watchPlaces() {
    const places = Array.from(document.querySelectorAll(`:is(#bar, #dock, #stage) ${BUTTONS}`), (button) => {
      const { left, top, width, height } = button.getBoundingClientRect();
      return { value: button.value, x: left + width / 2, y: top + height / 2 };
    });
    const buttonAt = ({ x, y }) => document.elementFromPoint(x, y)?.closest(BUTTONS);
    const inSight = places.filter((place) => buttonAt(place)?.value === place.value);
    return () => {
      const moved = inSight.filter((place) => buttonAt(place)?.value !== place.value).map(buttonAt).filter(Boolean);
      for (const button of moved) movedUntil.set(button, performance.now() + SETTLING);
      if (moved.length) setTimeout(mark, SETTLING + 10);
    };
  }

  return { isLocked, tooSoon, settle, mark, sent, answered, watchPlaces };
})();
