// Copying links, opening dialogs and confirming removals.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copies], [data-opens], [data-confirm]");
  if (!button) return;
  const { copies, opens, confirm: question } = button.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (opens) byId(opens).showModal();
  if (copies) {
    const field = byId(copies);
    field.select();
    // A plain-HTTP page has no clipboard object, but the old command still works there.
    const copied =
      document.execCommand("copy") ||
      (await navigator.clipboard?.writeText(field.value).then(() => true, () => false));
    button.textContent = copied ? "Copied" : "Selected: copy it from the menu";
  }
});
