// The table's one-line message.

const box = byId("toast");
let timer;
let awaitsUser = false;

const fadeLater = () => (timer = setTimeout(() => (box.textContent = ""), 4000 + 50 * box.textContent.length));

for (const name of ["pointerdown", "keydown"]) {
  document.addEventListener(name, () => {
    if (awaitsUser) fadeLater();
    awaitsUser = false;
  });
}

window.Toast = {
  // A lasting message stays until the user next taps or types, as they may be looking away.
  show(text, { refused = false, lasting = false } = {}) {
    box.textContent = text;
    box.classList.toggle("refused", refused);
    clearTimeout(timer);
    awaitsUser = lasting;
    if (!lasting) fadeLater();
  },
};
