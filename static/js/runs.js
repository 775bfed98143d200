// The new run's form shows its preset's values.
function showPreset(radio) {
  for (const [name, value] of Object.entries(JSON.parse(radio.dataset.settings))) {
    const field = radio.form.querySelector(`.advanced [name="${name}"]`);
    if (field?.options) {
      field.options[0].text = `As the preset: ${field.querySelector(`[value="${value}"]`).text}`;
    } else if (field) field.placeholder = value;
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.settings) showPreset(target);
});
document.querySelectorAll("[data-settings]:checked").forEach(showPreset);
