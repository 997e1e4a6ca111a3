// The table's <details> elements: menus close when they are left, and other sections scroll into view when opened.

const openMenus = () => document.querySelectorAll(".menu[open]");

function closeMenusOutside(element) {
  for (const menu of openMenus()) menu.open = menu.contains(element);
}

document.addEventListener("click", ({ target }) => {
  closeMenusOutside(target);
  const details = target.closest("details:not(.menu) > summary")?.parentElement;
  const whole = details?.closest(".combatant") ?? details;
  if (details) requestAnimationFrame(() => details.open && whole.scrollIntoView({ block: "nearest" }));
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || document.querySelector("dialog[open]")) return;
  for (const menu of openMenus()) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
});

// An open menu would cover whatever Tab reaches next.
document.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && !target.closest("dialog")) closeMenusOutside(target);
});
