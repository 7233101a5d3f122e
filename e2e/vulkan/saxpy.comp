// The C example's kernel as a shader, with the same arguments.

#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 0) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(push_constant) uniform Arguments { float a; Floats x, y; };

void main() { y.at[gl_GlobalInvocationID.x] += a * x.at[gl_GlobalInvocationID.x]; }
