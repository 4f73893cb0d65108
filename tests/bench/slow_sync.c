// Preloaded to make a disk as slow as a tired SD card: every sync takes 200 ms.
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) {
    usleep(200000);
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) { return fsync(file); }
