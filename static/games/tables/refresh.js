// Keeps the lists of turns current while the page is in view, and when the player comes back to it.
{
  const EVERY = 20_000;

  async function refresh() {
    const lists = document.querySelector("[data-refresh]");
    if (document.hidden || lists.contains(document.activeElement)) return;
    const text = await fetch(location.href).then((reply) => reply.ok && reply.text(), () => null);
    const fresh = new DOMParser().parseFromString(text || "", "text/html");
    if (!fresh.querySelector("[data-refresh]")) return;
    for (const part of ["[data-refresh]", "#waiting-turns"]) {
      document.querySelector(part).replaceWith(fresh.querySelector(part));
    }
  }

  setInterval(refresh, EVERY);
  document.addEventListener("visibilitychange", refresh);
}
