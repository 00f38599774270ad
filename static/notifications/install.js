// The site works without its service worker, so a failure to register it is ignored.
navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
