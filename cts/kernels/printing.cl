// A kernel that writes to standard output.

kernel void say(void) { printf("a kernel prints\n"); }
