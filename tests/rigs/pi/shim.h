// A Raspberry Pi's device files, faked inside any process by LD_PRELOAD. See README.md.
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The C library's own version of a function that the shim replaces.
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum kind { OTHER, SPI, CHIP, LINE, MEMORY, MAILBOX, PIO };

#pragma GCC visibility push(hidden)

// files.c
const char *in_rig(char path[PATH_MAX], const char *format, ...);
bool read_rig_file(const char *name, char *text, size_t size);
void remember(int fd, enum kind kind, int number);
void start_thread(void *(*run)(void *));
uint64_t now_ns(void);

// gpio.c
int chip_ioctl(int chip, unsigned request, void *argument);
int line_ioctl(int pin, unsigned request, void *argument);
void line_closed(int pin);

// leds.c
int spi_ioctl(unsigned request, void *argument);
ssize_t spi_write(const void *data, size_t size);
int pio_ioctl(unsigned request, void *argument);
int mailbox_ioctl(void *argument);
void *map_memory(size_t size, uint64_t address);

#pragma GCC visibility pop

static inline int fail(int error) {
    errno = error;
    return -1;
}
