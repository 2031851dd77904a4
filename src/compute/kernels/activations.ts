/** Activations and their slopes. GELU is the exact one, by Abramowitz and Stegun 7.1.26 and 7.1.28. */

export type Activation = 'gelu' | 'relu';

function normalCdf(x: number): number {
  const z = Math.abs(x) * Math.SQRT1_2;
  const high = 0.0001520143 + z * (0.0002765672 + z * 0.0000430638);
  let power = 1 + z * (0.0705230784 + z * (0.0422820123 + z * (0.0092705272 + z * high)));
  power *= power;
  power *= power;
  power *= power;
  const tail = 0.5 / (power * power);
  // Arithmetic in place of a branch on the sign, which the processor could not predict.
  return tail + Number(x > 0) * (1 - 2 * tail);
}

/** Applies the activation to the first `count` values. */
export function activate(kind: Activation, values: Float32Array, count: number): void {
  if (kind === 'relu') for (let at = 0; at < count; at++) values[at] = Math.max(values[at], 0);
  else for (let at = 0; at < count; at++) values[at] *= normalCdf(values[at]);
}

/** Multiplies the first `count` gradients by the activation's slope at its inputs. */
export function applySlope(
  kind: Activation,
  gradients: Float32Array,
  inputs: Float32Array,
  count: number,
): void {
  if (kind === 'relu') {
    for (let at = 0; at < count; at++) gradients[at] *= Number(inputs[at] > 0);
    return;
  }
  for (let at = 0; at < count; at++) {
    const x = inputs[at];
    gradients[at] *= normalCdf(x) + x * 0.3989422804 * Math.exp(-0.5 * x * x);
  }
}

export const ACTIVATION_WGSL: Record<Activation, string> = {
  relu: `
    fn activate(x: vec4f) -> vec4f { return max(x, vec4f()); }
    fn slope(x: vec4f) -> vec4f { return vec4f(x > vec4f()); }`,
  gelu: `
    fn normalCdf(x: vec4f) -> vec4f {
      let t = 1.0 / (1.0 + 0.2316419 * abs(x));
      let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741
        + t * (-1.453152027 + t * 1.061405429))));
      let tail = 0.5 * series * exp(-0.5 * x * x);
      return select(tail, 1.0 - tail, x > vec4f());
    }
    fn activate(x: vec4f) -> vec4f { return x * normalCdf(x); }
    fn slope(x: vec4f) -> vec4f { return normalCdf(x) + x * 0.3989422804 * exp(-0.5 * x * x); }`,
};
