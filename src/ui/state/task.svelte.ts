import { messageOf } from '../../compute/faults';
import { TimeLeft, type WatchedJob, type Progress } from '../../compute/job';

type Work = (job: WatchedJob) => Promise<void>;

/** One kind of long job, as the page shows it: working, failed, cancelled or idle. */
export class Task {
  running = $state(false);
  cancelled = $state(false);
  error = $state<string | null>(null);
  progress = $state.raw<Progress | null>(null);
  secondsLeft = $state<number | null>(null);
  /** The job's loss so far, and how many points it will have. */
  curve = $state.raw<{ losses: number[]; total: number }>({ losses: [], total: 0 });
  private controller = new AbortController();
  private work: Work | undefined;

  /** Replaces any run in progress. It never rejects: a failure is in `error`. */
  async run(work: Work): Promise<void> {
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    const timeLeft = new TimeLeft();
    this.work = work;
    this.running = true;
    this.cancelled = false;
    this.error = this.progress = this.secondsLeft = null;
    this.curve = { losses: [], total: 0 };
    const onProgress = (progress: Progress): void => {
      if (signal.aborted) return;
      this.progress = progress;
      this.secondsLeft = timeLeft.update(progress);
      if (progress.loss === undefined) return;
      this.curve = { losses: [...this.curve.losses, progress.loss], total: progress.total };
    };
    try {
      await work({ signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.error = messageOf(error);
    }
    if (!signal.aborted) this.running = false;
  }

  retry(): void {
    if (this.work) void this.run(this.work);
  }

  cancel(): void {
    this.controller.abort();
    this.cancelled = this.running;
    this.running = false;
  }
}
