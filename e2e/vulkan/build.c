// Builds each module, and says what came of it. Usage: build FILE...

#define main example
#include "../../examples/c/saxpy.c"
#undef main

int main(int argc, char **argv) {
  CHECK(urLoaderInit(0, NULL));
  ur_device_handle_t device = first_device();
  ur_context_handle_t context;
  CHECK(urContextCreate(1, &device, NULL, &context));
  for (char **path = argv + 1; *path; path++) {
    static uint32_t spirv[1 << 16];
    FILE *file = fopen(*path, "rb");
    if (!file) fail("cannot open the SPIR-V file");
    ur_program_handle_t program;
    CHECK(urProgramCreateWithIL(context, spirv, fread(spirv, 1, sizeof spirv, file), NULL, &program));
    fclose(file);

    char log[1024] = "built";
    ur_result_t result = urProgramBuild(context, program, NULL);
    if (result == UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE)
      result = urProgramGetBuildInfo(program, device, UR_PROGRAM_BUILD_INFO_LOG, sizeof log, log, NULL);
    CHECK(result);
    printf("%s: %s\n", *path, log);
    CHECK(urProgramRelease(program));
  }
  CHECK(urContextRelease(context));
}
