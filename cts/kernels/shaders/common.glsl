// What lets a shader read like the OpenCL C that it stands for.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

// Makes the work-group the launch's to choose.
#define ANY_GROUP layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in

// A storage buffer, which takes only aligned addresses.
#define BOUND(number, T, name) layout(binding = number) buffer Bound##number { T name[]; }

// A pointer, which takes any address that suits `T`.
#define POINTER(Name, T, alignment) \
    layout(buffer_reference, buffer_reference_align = alignment) buffer Name { T at[]; }

#define ID gl_GlobalInvocationID
#define SIZE (gl_NumWorkGroups * gl_WorkGroupSize)
// The id without the global offset.
#define PLACE (gl_WorkGroupID * gl_WorkGroupSize + gl_LocalInvocationID)
#define LINEAR_ID ((uint64_t(PLACE.z) * SIZE.y + PLACE.y) * SIZE.x + PLACE.x)
