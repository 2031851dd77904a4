/** A two-dimensional float32 array in NumPy's .npy format, version 1.0. */
export function writeNpy(data: Float32Array, rows: number, columns: number): Uint8Array {
  const description = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  const start = 64 * Math.ceil((description.length + 11) / 64);
  const bytes = new Uint8Array(start + data.byteLength);
  const encoder = new TextEncoder();
  bytes.set([0x93, ...encoder.encode('NUMPY'), 1, 0, start - 10, 0]);
  bytes.set(encoder.encode(`${description.padEnd(start - 11)}\n`), 10);
  bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), start);
  return bytes;
}
