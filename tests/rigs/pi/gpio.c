// A GPIO chip, by version 2 of the kernel's character-device interface, with a button on each pin.
#include "shim.h"

#include <linux/gpio.h>
#include <sys/file.h>

#define PINS 54

static struct line {
    bool requested, pressed;
    uint64_t flags;
    int events, lock;
} lines[PINS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// A button joins its pin to ground, so with no pull-up the pin never reads high.
static bool level(const struct line *line) {
    return !line->pressed && line->flags & GPIO_V2_LINE_FLAG_BIAS_PULL_UP;
}

static void move(unsigned pin, bool pressed, uint64_t at_ns) {
    struct line *line = &lines[pin];
    bool before = level(line);
    line->pressed = pressed;
    uint64_t wanted = before ? GPIO_V2_LINE_FLAG_EDGE_FALLING : GPIO_V2_LINE_FLAG_EDGE_RISING;
    if (!line->requested || level(line) == before || !(line->flags & wanted)) return;
    struct gpio_v2_line_event event = {
        .timestamp_ns = at_ns,
        .id = before ? GPIO_V2_LINE_EVENT_FALLING_EDGE : GPIO_V2_LINE_EVENT_RISING_EDGE,
        .offset = pin,
    };
    if (write(line->events, &event, sizeof event) < 0) perror("pi-rig: an edge was lost");
}

static void *follow_edges(void *unused) {
    char text[64];
    // Open for writing too, so that the pipe has no end.
    FILE *edges = fopen(in_rig((char[PATH_MAX]){0}, "/edges"), "r+e");
    while (edges && fgets(text, sizeof text, edges)) {
        unsigned pin, high;
        unsigned long long at_ns = now_ns();
        if (sscanf(text, "%u %u %llu", &pin, &high, &at_ns) < 2 || pin >= PINS) continue;
        pthread_mutex_lock(&mutex);
        move(pin, !high, at_ns);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void power_on(void) {
    char held[256] = "", *rest = held;
    read_rig_file("/held", held, sizeof held);
    for (unsigned long pin; (pin = strtoul(rest, &rest, 10)) && pin < PINS;)
        lines[pin].pressed = true;
    start_thread(follow_edges);
}

static int request_line(struct gpio_v2_line_request *request) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    unsigned pin = request->offsets[0];
    if (request->num_lines != 1 || pin >= PINS) return fail(EINVAL);
    pthread_once(&once, power_on);
    // A lock on a file makes the line one process's own, as the kernel does.
    int ends[2], lock = open(in_rig((char[PATH_MAX]){0}, "/lines/%u", pin), O_RDONLY | O_CLOEXEC);
    if (lock < 0) return -1;
    if (flock(lock, LOCK_EX | LOCK_NB) || pipe2(ends, O_CLOEXEC | O_NONBLOCK)) {
        close(lock);
        return fail(EBUSY);
    }
    pthread_mutex_lock(&mutex);
    lines[pin] = (struct line){true, lines[pin].pressed, request->config.flags, ends[1], lock};
    pthread_mutex_unlock(&mutex);
    remember(request->fd = ends[0], LINE, pin);
    return 0;
}

void line_closed(int pin) {
    pthread_mutex_lock(&mutex);
    lines[pin].requested = false;
    close(lines[pin].events);
    close(lines[pin].lock);
    pthread_mutex_unlock(&mutex);
}

int chip_ioctl(int chip, unsigned request, void *argument) {
    char name[32], label[GPIO_MAX_NAME_SIZE] = "";
    snprintf(name, sizeof name, "/labels/gpiochip%d", chip);
    read_rig_file(name, label, sizeof label);
    label[strcspn(label, "\n")] = 0;
    if (request == GPIO_GET_CHIPINFO_IOCTL) {
        struct gpiochip_info *info = argument;
        snprintf(info->name, sizeof info->name, "gpiochip%d", chip);
        strcpy(info->label, label);
        info->lines = PINS;
        return 0;
    }
    if (strncmp(label, "pinctrl-", 8)) return fail(EPERM);  // no button is wired to this chip
    if (request == GPIO_V2_GET_LINEINFO_IOCTL) {
        struct gpio_v2_line_info *info = argument;
        if (info->offset >= PINS) return fail(EINVAL);
        info->flags = lines[info->offset].flags;
        return 0;
    }
    return request == GPIO_V2_GET_LINE_IOCTL ? request_line(argument) : fail(ENOTTY);
}

int line_ioctl(int pin, unsigned request, void *argument) {
    if (request == GPIO_V2_LINE_GET_VALUES_IOCTL)
        ((struct gpio_v2_line_values *)argument)->bits = level(&lines[pin]);
    else if (request == GPIO_V2_LINE_SET_CONFIG_IOCTL)
        lines[pin].flags = ((struct gpio_v2_line_config *)argument)->flags;
    else if (request != GPIO_V2_LINE_SET_VALUES_IOCTL)
        return fail(ENOTTY);
    return 0;
}
