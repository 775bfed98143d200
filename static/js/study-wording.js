// Wording that has been typed and not saved is not left behind without a question.
const form = document.getElementById("wording");

addEventListener("beforeunload", (event) => {
  const isEdited = [...form.querySelectorAll("input, textarea")].some((field) => field.value !== field.defaultValue);
  if (isEdited && form.ariaBusy !== "true") event.preventDefault();
});

// The buttons that send this form stand a long way above it.
new MutationObserver(() => form.querySelector(".error")?.scrollIntoView({ block: "center" })).observe(form, { childList: true });
