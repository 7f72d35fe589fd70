// A new version of the page waits until every window of the old one has closed. A link may need it sooner.

async function waitingVersion(): Promise<ServiceWorker | undefined> {
  const registration = await navigator.serviceWorker?.getRegistration();
  await registration?.update().catch(() => {});
  const coming = registration?.installing;
  if (coming) await new Promise((resolve) => coming.addEventListener("statechange", resolve));
  return registration?.active && registration.waiting ? registration.waiting : undefined;
}

/** If there is a newer version, returns the way to open a link's text in it. */
export async function findUpdate(link: string): Promise<(() => void) | undefined> {
  const version = await waitingVersion();
  if (!version) return undefined;
  return () => {
    navigator.serviceWorker.oncontrollerchange = () => {
      history.replaceState(null, "", `#${link}`);
      location.reload();
    };
    version.postMessage("take over");
  };
}
