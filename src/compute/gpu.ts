/**
 * Runs Winnow's WGSL programs on the buffers, pool and command stream of tfjs's WebGPU backend.
 * That backend's own runner has one output and no offsets, so this file uses some of its private
 * members: `BackendInternals` lists them, and tfjs is pinned to an exact version for their sake.
 */
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { deviceFault, messageOf } from './faults';
import { bindingsOf, shaderText, uniformBytes, type Program } from './shader';
import type { Span } from './span';

interface BackendInternals extends Pick<
  WebGPUBackend,
  'device' | 'uploadToGPU' | 'getBufferData' | 'ensureCommandEncoderReady' | 'endComputePassEncoder'
> {
  commandEncoder: GPUCommandEncoder;
  computePassEncoder: GPUComputePassEncoder | null;
  tensorMap: { get(dataId: object): { resource: GPUBuffer } };
  bufferManager: {
    acquireBuffer(size: number, usage: number): GPUBuffer;
    freeBuffers: Map<string, GPUBuffer[]>;
    numFreeBuffers: number;
    numBytesAllocated: number;
  };
  submitQueue(): void;
}

const DISPATCHES_PER_SUBMISSION = 32;
const UNIFORM_SLOT_BYTES = 256;
const ERROR_FILTERS = ['internal', 'validation', 'out-of-memory'] as const;

export type MatmulFamily = 'registers' | 'workgroup';

export class Gpu {
  matmulFamily: MatmulFamily = 'workgroup';
  readonly device: GPUDevice;
  private readonly backend: BackendInternals;
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private readonly uniforms: GPUBuffer;
  private readonly largestBuffer: number;
  private slot = 0;
  private fault: Error | null = null;

  constructor(backend: WebGPUBackend) {
    this.backend = backend as unknown as BackendInternals;
    this.device = backend.device;
    this.largestBuffer = this.device.limits.maxStorageBufferBindingSize;
    this.watchForErrors();
    void this.device.lost.then(({ message }) => (this.fault ??= deviceFault('lost', message)));
    this.uniforms = this.backend.bufferManager.acquireBuffer(
      DISPATCHES_PER_SUBMISSION * UNIFORM_SLOT_BYTES,
      GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    );
  }

  run(program: Program): void {
    const bindings = bindingsOf(program);
    const key = `${program.key}(${bindings.map(({ name }) => name).join()})`;
    const pipeline = this.pipelines.get(key) ?? this.compile(key, program);
    const offset = this.slot * UNIFORM_SLOT_BYTES;
    this.device.queue.writeBuffer(this.uniforms, offset, uniformBytes(program));
    const resources = [
      { buffer: this.uniforms, offset, size: UNIFORM_SLOT_BYTES },
      ...bindings.map(({ span }) => this.place(span)),
    ];
    const bindGroup = this.device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    this.backend.ensureCommandEncoderReady();
    const pass = (this.backend.computePassEncoder ??=
      this.backend.commandEncoder.beginComputePass());
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(program.workgroups[0], program.workgroups[1] ?? 1);
    if (++this.slot === DISPATCHES_PER_SUBMISSION) this.submit();
  }

  /** Gives the span its buffer, uploading its values if they are still on the host. */
  place({ tensor, offset, length }: Span): GPUBufferBinding {
    try {
      if (4 * tensor.size > this.largestBuffer) {
        throw new Error(
          `this GPU cannot hold ${Math.ceil(tensor.size / 2 ** 18)} MiB in one piece`,
        );
      }
      this.backend.uploadToGPU(tensor.dataId);
    } catch (error) {
      throw (this.fault ??= deviceFault('memory', messageOf(error)));
    }
    const { resource } = this.backend.tensorMap.get(tensor.dataId);
    return { buffer: resource, offset: 4 * offset, size: 4 * length };
  }

  /** A faulty device returns zeros without complaint, so every read also collects its errors. */
  async read(span: Span): Promise<Float32Array> {
    if (this.fault) throw this.fault;
    const reading = this.backend.getBufferData(this.place(span).buffer);
    const [[outcome]] = await Promise.all([Promise.allSettled([reading]), this.collectErrors()]);
    if (outcome.status === 'fulfilled' && !this.fault) {
      return new Float32Array(outcome.value, 4 * span.offset, span.length);
    }
    const reason = outcome.status === 'rejected' ? messageOf(outcome.reason) : '';
    throw (this.fault ??= deviceFault('lost', reason));
  }

  /** Destroys pooled buffers that no tensor holds, which tfjs never does. */
  trimPool(): void {
    this.submit();
    const pool = this.backend.bufferManager;
    for (const buffers of pool.freeBuffers.values()) {
      for (const buffer of buffers.splice(0)) {
        pool.numFreeBuffers--;
        pool.numBytesAllocated -= buffer.size;
        buffer.destroy();
      }
    }
  }

  private submit(): void {
    this.backend.ensureCommandEncoderReady();
    this.backend.endComputePassEncoder();
    this.backend.submitQueue();
    this.slot = 0;
  }

  private compile(key: string, program: Program): GPUComputePipeline {
    const types: GPUBufferBindingType[] = [
      'uniform',
      ...bindingsOf(program).map(({ writable }) => (writable ? 'storage' : 'read-only-storage')),
    ];
    const visibility = GPUShaderStage.COMPUTE;
    const layout = this.device.createBindGroupLayout({
      entries: types.map((type, binding) => ({ binding, visibility, buffer: { type } })),
    });
    const pipeline = this.device.createComputePipeline({
      label: key,
      layout: this.device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: this.device.createShaderModule({ code: shaderText(program) }) },
    });
    this.pipelines.set(key, pipeline);
    return pipeline;
  }

  private watchForErrors(): void {
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
  }

  private async collectErrors(): Promise<void> {
    const scopes = ERROR_FILTERS.map(() => this.device.popErrorScope().catch(() => null));
    this.watchForErrors();
    // Memory comes first: a failed allocation also makes every use of its buffer invalid.
    const [memory, ...others] = await Promise.all(scopes);
    if (memory) this.fault ??= deviceFault('memory', memory.message);
    for (const error of others) if (error) this.fault ??= deviceFault('rejected', error.message);
  }
}
