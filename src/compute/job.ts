/** How long work reports progress and learns that it is no longer wanted. */

export interface Progress {
  /** What is being done, in words for the user. */
  stage: string;
  done: number;
  total: number;
  /** The newest point of the job's curve, where it has one. */
  loss?: number;
}

export interface Job {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Reports progress, lets the thread's other work and messages in, and throws if cancelled. */
export async function checkpoint(job: Job, progress: Progress): Promise<void> {
  job.onProgress?.(progress);
  await new Promise((resolve) => setTimeout(resolve));
  job.signal?.throwIfAborted();
}

/** Estimates the seconds left in the current stage, from its pace so far. */
export class TimeLeft {
  private first: { progress: Progress; time: number } | null = null;

  update(progress: Progress, time: number = performance.now()): number | null {
    if (this.first?.progress.stage !== progress.stage || progress.done < this.first.progress.done) {
      this.first = { progress, time };
    }
    const gained = progress.done - this.first.progress.done;
    if (gained <= 0 || progress.total < progress.done) return null;
    return (((time - this.first.time) / gained) * (progress.total - progress.done)) / 1000;
  }
}

export function describeTimeLeft(seconds: number | null): string {
  if (seconds === null) return '';
  if (seconds < 90) return `${Math.ceil(seconds)} s left`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min left`;
  return `${(seconds / 3600).toFixed(1)} h left`;
}
