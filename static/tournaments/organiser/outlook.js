// Keeps the tournament form's preview current, in place of its "update" button.
{
  const form = document.querySelector("form.plan");
  const outlook = document.getElementById("outlook");
  const WITHOUT_EFFECT = ["name", "description", "reason"];
  let latest = 0;

  form.querySelector(".expected button").hidden = true;
  form.addEventListener("change", async ({ target }) => {
    if (WITHOUT_EFFECT.includes(target.name)) return;
    const body = new URLSearchParams(new FormData(form));
    body.set("outlook", "");
    const asked = ++latest;
    outlook.ariaBusy = "true";
    const text = await fetch(location.href, { method: "POST", body }).then(
      (reply) => reply.ok && !reply.redirected && reply.text(),
      () => null,
    );
    if (asked !== latest) return;
    outlook.ariaBusy = "false";
    if (text) outlook.innerHTML = text;
    form.querySelector(".expected button").hidden = Boolean(text);
  });
}
