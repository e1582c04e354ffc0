all(".quote").forEach(typeset);

for (const label of all(".map .subject")) {
  label.addEventListener("click", () => {
    const subjects = all("[data-subject]").map((card) => card.dataset.subject);
    byId("subject").value = subjects.indexOf(label.textContent);
    applySwitch(byId("subject"));
    byId("patterns").scrollIntoView();
  });
}
