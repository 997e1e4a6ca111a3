// The preview of an import: setting every choice at once, and sending them as one field.
const form = document.getElementById("preview");

form.addEventListener("click", ({ target }) => {
  const choice = target.dataset.everyone;
  if (!choice) return;
  for (const option of form.querySelectorAll(`option[value="${choice}"]`)) option.selected = true;
});

// A long roster has more choices than the server takes fields.
form.addEventListener("formdata", ({ formData }) => formData.set("as", formData.getAll("as").join(",")));
