const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Collects comparisons where there is no test runner: in a worker, or on a bare GPU machine. */
export class Tally {
  comparisons = 0;
  worst = 0;
  failures = [];

  holds(what, condition) {
    this.comparisons++;
    if (!condition) this.failures.push(what);
  }

  /** The largest difference, relative to the largest expected value (or to `floor`). */
  close(what, actual, expected, limit = 1e-4, floor = 1e-12) {
    const differences = Array.from(expected, (value, at) => actual[at] - value);
    const error = largest(differences) / Math.max(largest(Array.from(expected)), floor);
    this.worst = Math.max(this.worst, error);
    const comparable = expected.length > 0 && actual.length === expected.length;
    this.holds(`${what}: relative error ${error}`, comparable && error <= limit);
  }

  async rejects(what, work, pattern) {
    const message = await work().then(
      () => 'no error',
      (error) => error.message,
    );
    this.holds(`${what}: got "${message}"`, pattern.test(message));
  }
}
