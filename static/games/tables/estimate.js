// Keeps the friendly form's forecast current, in place of its "update" button.
{
  const form = document.querySelector("form[data-estimate]");
  let latest = 0;
  form.querySelector('button[name="estimate"]').hidden = true;
  form.addEventListener("change", async () => {
    const query = new URLSearchParams(new FormData(form));
    query.delete("csrfmiddlewaretoken");
    const asked = ++latest;
    const text = await fetch(`${form.dataset.estimate}?${query}`).then((reply) => reply.ok && reply.text(), () => null);
    if (text && asked === latest) document.getElementById("estimate").innerHTML = text;
  });
}
