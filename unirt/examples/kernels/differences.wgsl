// Sets each step to the distance from its value to the next, which after the last is itself.

@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> steps: array<u32>;

@compute @workgroup_size(64)
fn differences(@builtin(global_invocation_id) id: vec3<u32>) {
  let next = min(id.x + 1, arrayLength(&values) - 1);
  steps[id.x] = values[next] - values[id.x];
}
