// The import page: refusing what is too large before it is sent, and showing the sheet of each choice.
const form = document.querySelector("form.import");

function checkSize(field) {
  // A form sends each line break as two bytes.
  const size = field.files ? field.files[0]?.size : new Blob([field.value.replaceAll("\n", "\r\n")]).size;
  field.setCustomValidity(size > Number(field.dataset.largest) ? field.dataset.tooLarge : "");
}

function showChoices() {
  for (const offer of form.querySelectorAll(".offer")) {
    const choice = offer.querySelector("select").value;
    for (const sheet of offer.querySelectorAll("[data-for]")) sheet.hidden = sheet.dataset.for !== choice;
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.dataset.largest) checkSize(target);
  else showChoices();
});

form.addEventListener("click", ({ target }) => {
  const choice = target.dataset.everyone;
  if (!choice) return;
  for (const option of form.querySelectorAll(`option[value="${choice}"]`)) option.selected = true;
  showChoices();
});

// Going back restores the choices, but not what they showed.
addEventListener("pageshow", showChoices);
