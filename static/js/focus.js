// Where focus goes when a push removes what held it, or morphs it into something else.
"use strict";

const Focus = (() => {
  const LANDINGS = [
    ".options :is(button, input)",
    ".choices button",
    '.slots [value^="panel"]',
    "textarea, input[required]",
    ".primary",
    "button",
  ];
  const desk = () => document.getElementById("dock");
  let byKeys = false;
  let interrupted = false;
  // Focus is where it was put, not where its owner took it, so it may follow a new prompt.
  let parked = false;

  document.addEventListener("pointerdown", () => (byKeys = interrupted = parked = false), true);
  document.addEventListener(
    "keydown",
    (event) => {
      [byKeys, parked] = [true, false];
      if (["Tab", "Escape"].includes(event.key)) interrupted = false;
      // A held Enter would answer each question that focus lands on.
      if (event.repeat && event.key === "Enter" && event.target.matches("#dock button")) event.preventDefault();
    },
    true,
  );

  // A switch is the same control whichever way it points.
  const meaning = (control) =>
    control.matches("button") ? control.value.replace(/\b(on|after|extending)=\w+/, "") : control.name;

  function land(prompt = Prompts.find("#prompts .verdict") ?? Prompts.all()[0] ?? desk()) {
    // A field would raise a phone's keyboard over the map.
    const fits = (each) => each && (byKeys || !Prompts.takesText(each));
    const target = LANDINGS.map((selector) => Prompts.find(selector, prompt)).find(fits);
    (target ?? desk()).focus({ preventScroll: !byKeys });
    parked = true;
  }

  // Call it before a swap, and what it gives afterwards. `ordered` says that this page had an order out.
  function keep(ordered) {
    const held = document.activeElement;
    if (held === document.body) return () => {};
    const [meant, inDesk] = [meaning(held), desk().contains(held)];
    const before = Prompts.all().map((each) => each.dataset.prompt);
    const homes = [];
    for (let each = held; each; each = each.parentElement) if (each.id) homes.push(each.id);

    return () => {
      const fresh = Prompts.all().find((each) => !before.includes(each.dataset.prompt));
      const same = (each) => each && Prompts.usable(each) && each.tagName === held.tagName && meaning(each) === meant;
      const follows = held === desk() ? !interrupted : (ordered || parked) && !Prompts.takesText(held);
      // Someone going through their combatants stays on that row.
      const browsing = held.hasAttribute("aria-pressed") && same(held);
      if (inDesk && fresh && follows && !browsing) return land();
      const home = homes.map((id) => document.getElementById(id)).find((each) => each && Prompts.usable(each));
      const twin = [held, home, ...(meant ? home.querySelectorAll(held.tagName) : [])].find(same);
      if (twin) return twin.focus({ preventScroll: true });
      if (Prompts.takesText(held) && !ordered) {
        // The rest of the sentence must press nothing.
        interrupted = true;
        return desk().focus({ preventScroll: true });
      }
      const near = !inDesk && home.id !== "table" && Prompts.find("summary, button, [tabindex]", home);
      if (near) near.focus({ preventScroll: !byKeys });
      else land();
    };
  }

  document.addEventListener("click", (event) => {
    if (!event.target.closest('a[href="#dock"]')) return;
    event.preventDefault();
    land();
  });

  // The composer's controls appear on focus, where the desk may cover them.
  document.addEventListener("focusin", ({ target }) => {
    if (target.id === "post") requestAnimationFrame(() => target.form.scrollIntoView({ block: "nearest" }));
  });

  return { keep, land, interrupted: () => interrupted };
})();
