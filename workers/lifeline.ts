// A worker that dies sends no event. It does let go of its locks, so the page waits for this one.
const lifeline = `winnow-worker:${crypto.randomUUID()}`;

void navigator.locks.request(lifeline, () => {
  postMessage({ lifeline });
  return new Promise(() => {});
});
