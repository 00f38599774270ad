// Tells the site the browser's time zone, for visitors and for a new account.
{
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const stored = () => document.cookie.match(/(?:^|; )time_zone=([^;]*)/)?.[1];
  const isFirstPage = !stored();
  if (zone && stored() !== zone) {
    document.cookie = `time_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
    // The page was drawn without the zone, so reload. A first page is never a form's reply, so nothing is sent twice.
    const showsWrongTimes = zone !== "UTC" && "followsBrowser" in document.currentScript.dataset && document.querySelector("time");
    if (showsWrongTimes && stored() === zone && isFirstPage) location.reload();
  }
}
