/**
 * Returns a trigger for a job that reads the current state. The job never runs twice at once, and any number of triggers
 * during a run cause one more run. So work does not pile up behind typing, and an old result never follows a newer one.
 */
export function latest(job: () => Promise<void>, onError: (error: Error) => void): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await job().catch(onError);
    }
    running = false;
  };
}

/** Returns a trigger that runs an action once it has been left alone for some milliseconds. */
export function debounce(action: () => void, delay: number): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
}
