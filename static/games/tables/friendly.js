// Keeps the friendly form's estimate current, and takes what is filled in along to another game's form.
const form = document.querySelector("form[data-estimate]");
let latest = 0;

function filledIn() {
  const query = new URLSearchParams(new FormData(form));
  query.delete("csrfmiddlewaretoken");
  return query;
}

function updateTabs() {
  for (const tab of document.querySelectorAll("#games a")) tab.search = filledIn();
}

async function updateEstimate() {
  const asked = ++latest;
  const text = await fetch(`${form.dataset.estimate}?${filledIn()}`).then((reply) => reply.ok && reply.text(), () => null);
  if (text && asked === latest) document.getElementById("estimate").innerHTML = text;
}

form.querySelector('button[name="estimate"]').hidden = true;
form.addEventListener("change", updateEstimate);
form.addEventListener("input", updateTabs);
addEventListener("pageshow", updateTabs);
