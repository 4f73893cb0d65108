// An Arduino in libsimavr, with what is wired to it: the USB bridge's serial line, a keypad and a
// WS2812 chain. chip.py loads this as a library.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>

enum { HZ = 16000000, LINE_BYTES = 1 << 16, MAX_FRAME_BYTES = 1024, RECEIVER_BYTES = 3 };
enum { UCSR0A = 0xC0, UBRR0L = 0xC4, UBRR0H = 0xC5, U2X0 = 2, MCUSR = 0x54, EXTRF = 2 };
enum { ONE_CYCLES = 10, LATCH_CYCLES = 144 };  // old WS2812s can latch after only 9 us
enum { ROWS = 4, KEYPAD_PINS = 8, GARBLED = 0xFF };

typedef struct { uint64_t least, most; } Span;

// Mirrored in chip.py. Spans are in cycles.
typedef struct {
  uint64_t cycle, lost_bytes, stack_bytes, shorts, crashed;
  Span zero_high, one_high, low, between_frames;
} Readings;

typedef struct { uint16_t input_register; uint8_t bit; } Pin;  // DDR and PORT follow PIN

// D9 down to D2: four rows, then four columns.
static const Pin UNO_PINS[] = {{0x23, 1}, {0x23, 0}, {0x29, 7}, {0x29, 6},
                               {0x29, 5}, {0x29, 4}, {0x29, 3}, {0x29, 2}};
static const Pin MEGA_PINS[] = {{0x100, 6}, {0x100, 5}, {0x100, 4}, {0x100, 3},
                                {0x2C, 3},  {0x32, 5},  {0x2C, 5},  {0x2C, 4}};

typedef struct {
  Readings readings;
  avr_t *avr;
  avr_uart_t *uart;
  bool mega, stock_receiver;
  uint64_t wake_at;

  uint32_t host_baud;
  uint8_t line[LINE_BYTES], receiver[RECEIVER_BYTES];
  uint16_t line_in, line_out;
  int received;
  double next_byte_at;
  uint8_t sent[LINE_BYTES];
  uint32_t sent_count;
  bool packet_ended;

  uint16_t closed_keys;

  bool data_high;
  uint64_t rose_at, fell_at;
  uint32_t bits;
  uint8_t frame[MAX_FRAME_BYTES];
  void (*latched)(const uint8_t *frame, uint32_t bits, uint64_t cycle);
} Chip;

static Chip *chip_of(avr_t *avr) { return avr->custom.data; }

static void widen(Span *span, uint64_t cycles) {
  if (!span->most || cycles < span->least) span->least = cycles;
  if (cycles > span->most) span->most = cycles;
}

// The LEDs

static void latch_if_quiet(Chip *chip) {
  if (!chip->bits || chip->data_high || chip->avr->cycle - chip->fell_at < LATCH_CYCLES) return;
  chip->latched(chip->frame, chip->bits, chip->fell_at);
  chip->bits = 0;
}

static void on_data_pin(avr_irq_t *irq, uint32_t value, void *param) {
  Chip *chip = param;
  Readings *readings = &chip->readings;
  const uint64_t now = chip->avr->cycle;
  const bool driven = chip->avr->data[chip->mega ? 0x30 : 0x27] & 1;
  const bool high = driven && (value & 1);
  if (high == chip->data_high) return;
  if (high) {
    latch_if_quiet(chip);
    if (chip->fell_at) {
      widen(chip->bits ? &readings->low : &readings->between_frames, now - chip->fell_at);
    }
    chip->rose_at = now;
  } else {
    const bool one = now - chip->rose_at >= ONE_CYCLES;
    widen(one ? &readings->one_high : &readings->zero_high, now - chip->rose_at);
    uint8_t *byte = &chip->frame[chip->bits++ / 8 % MAX_FRAME_BYTES];
    *byte = *byte << 1 | one;
    chip->fell_at = now;
  }
  chip->data_high = high;
}

// The keypad: switches with no diodes, so current takes every path that is closed.

static uint8_t joined_to(const Chip *chip, int pin) {
  uint8_t pins = 1 << pin;
  for (uint8_t before = 0; chip->closed_keys && before != pins;) {
    before = pins;
    for (int key = 0; key < 16; key++) {
      const uint8_t ends = 1 << key / 4 | 1 << (ROWS + key % 4);
      if ((chip->closed_keys >> key & 1) && (pins & ends)) pins |= ends;
    }
  }
  return pins;
}

// A pin with no pull-up reads low, so that firmware which forgets one sees keys that are not there.
static uint8_t read_pins(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = chip_of(avr);
  const Pin *pins = chip->mega ? MEGA_PINS : UNO_PINS;
  uint8_t outputs = 0, raised = 0, value = 0;
  for (int i = 0; i < KEYPAD_PINS; i++) {
    outputs |= (avr->data[pins[i].input_register + 1] >> pins[i].bit & 1) << i;
    raised |= (avr->data[pins[i].input_register + 2] >> pins[i].bit & 1) << i;
  }
  for (int i = 0; i < KEYPAD_PINS; i++) {
    const uint8_t net = joined_to(chip, i);
    const bool grounded = net & outputs & ~raised;
    chip->readings.shorts += grounded && (net & outputs & raised);
    if (pins[i].input_register == address && !grounded && (net & raised)) value |= 1 << pins[i].bit;
  }
  return value;
}

// The serial line. simavr's own receiver queues 64 bytes, and so passes firmware that would lose
// them. The chip holds two and a third in its shift register, which later bytes overwrite.

static uint32_t cycles_per_byte(const avr_t *avr) {
  const uint32_t divisor = (avr->data[UBRR0H] << 8 | avr->data[UBRR0L]) + 1;
  return divisor * (avr->data[UCSR0A] & U2X0 ? 8 : 16) * 10;
}

static uint8_t as_heard(const Chip *chip, uint8_t value) {
  const double ratio = 10.0 * HZ / cycles_per_byte(chip->avr) / chip->host_baud;
  return ratio > 0.96 && ratio < 1.04 ? value : GARBLED;
}

static void deliver_byte(Chip *chip) {
  const uint8_t value = as_heard(chip, chip->line[chip->line_out++]);
  chip->next_byte_at += 10.0 * HZ / chip->host_baud;
  if (chip->stock_receiver) {
    avr_raise_irq(chip->uart->io.irq + UART_IRQ_INPUT, value);
  } else if (avr_regbit_get(chip->avr, chip->uart->rxen)) {
    if (chip->received == RECEIVER_BYTES) {
      chip->received--;
      chip->readings.lost_bytes++;
      avr_regbit_set(chip->avr, chip->uart->dor);
    }
    chip->receiver[chip->received++] = value;
    avr_raise_interrupt(chip->avr, &chip->uart->rxc);
  }
}

static uint8_t read_receiver(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = chip_of(avr);
  const uint8_t value = chip->receiver[0];
  if (chip->received) memmove(chip->receiver, chip->receiver + 1, --chip->received);
  avr_regbit_clear(avr, chip->uart->dor);
  avr_clear_interrupt(avr, &chip->uart->rxc);
  avr_regbit_clear(avr, chip->uart->rxc.raised);
  if (chip->received) avr_raise_interrupt(avr, &chip->uart->rxc);
  return value;
}

static void on_sent(avr_irq_t *irq, uint32_t value, void *param) {
  static uint8_t before;
  Chip *chip = param;
  chip->uart->cycles_per_byte = cycles_per_byte(chip->avr);  // simavr counts a parity bit
  if (chip->sent_count < LINE_BYTES) chip->sent[chip->sent_count++] = as_heard(chip, value);
  chip->packet_ended |= before && !value;
  before = value;
}

// simavr clears "ready to send" for good when the transmitter is turned off, as Arduino's does.
static void on_uart_control(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr_uart_t *uart = chip_of(avr)->uart;
  if (!uart->tx_cnt) avr_regbit_set(avr, uart->udrc.raised);
}

// The core

static void on_interrupt(avr_irq_t *irq, uint32_t vector, void *param) {
  Chip *chip = param;
  if (vector) chip->avr->cycle += chip->mega ? 5 : 4;  // simavr enters them for nothing
}

// simavr is about to skip `cycles` and one more. Have it land no later than our next event.
static void on_sleep(avr_t *avr, avr_cycle_count_t cycles) {
  const uint64_t wake_at = chip_of(avr)->wake_at;
  const uint64_t landing = wake_at > avr->cycle ? wake_at : avr->cycle + 1;
  if (avr->cycle + cycles + 1 > landing) avr->cycle = landing - cycles - 1;
}

static avr_uart_t *first_uart(avr_t *avr) {
  avr_io_t *io = avr->io_port;
  while (strcmp(io->kind, "uart") || ((avr_uart_t *)io)->name != '0') io = io->next;
  return (avr_uart_t *)io;
}

static void ignore_log(avr_t *avr, const int level, const char *format, va_list arguments) {}

Chip *chip_new(const char *name, bool stock_receiver, void *latched) {
  avr_global_logger_set(ignore_log);
  Chip *chip = calloc(1, sizeof *chip);
  avr_t *avr = chip->avr = avr_make_mcu_by_name(name);
  avr_init(avr);
  avr->custom.data = chip;
  avr->frequency = HZ;
  avr->codeend = avr->flashend;
  avr->sleep = on_sleep;
  chip->mega = !strcmp(name, "atmega2560");
  chip->stock_receiver = stock_receiver;
  chip->latched = latched;
  chip->uart = first_uart(avr);
  chip->uart->flags = 0;  // or it sleeps for real whenever the firmware polls
  if (!stock_receiver) avr->io[AVR_DATA_TO_IO(chip->uart->r_udr)].r.c = read_receiver;
  for (int i = 0; i < KEYPAD_PINS; i++) {
    avr->io[AVR_DATA_TO_IO((chip->mega ? MEGA_PINS : UNO_PINS)[i].input_register)].r.c = read_pins;
  }
  avr_register_io_write(avr, chip->uart->r_ucsrb, on_uart_control, NULL);
  avr_irq_register_notify(chip->uart->io.irq + UART_IRQ_OUTPUT, on_sent, chip);
  avr_irq_register_notify(avr->interrupts.irq + AVR_INT_IRQ_RUNNING, on_interrupt, chip);
  avr_irq_t *a0 = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(chip->mega ? 'F' : 'C'), 0);
  avr_irq_register_notify(a0, on_data_pin, chip);
  return chip;
}

bool chip_load(Chip *chip, uint32_t address, const uint8_t *bytes, uint32_t count) {
  if (address + count > chip->avr->flashend + 1) return false;
  memcpy(chip->avr->flash + address, bytes, count);
  return true;
}

// As by the reset pin. RAM is left dirty, as nothing may count on what it holds.
void chip_reset(Chip *chip, uint32_t start_address) {
  avr_t *avr = chip->avr;
  const uint16_t ram_start = chip->mega ? 0x200 : 0x100;
  avr->reset_pc = start_address;
  memset(avr->data, 0, ram_start);
  avr_reset(avr);
  memset(avr->data + ram_start, 0xA5, avr->ramend + 1 - ram_start);
  avr->data[MCUSR] = EXTRF;
  chip->received = 0;
  chip->line_out = chip->line_in;
  chip->data_high = false;
  chip->bits = chip->fell_at = 0;  // a frame that the reset cut short is not the firmware's doing
}

void chip_set_keys(Chip *chip, uint16_t closed) { chip->closed_keys = closed; }

void chip_set_baud(Chip *chip, uint32_t baud) { chip->host_baud = baud; }

void chip_write(Chip *chip, const uint8_t *bytes, uint32_t count) {
  if (chip->line_in == chip->line_out) {
    chip->next_byte_at = chip->avr->cycle + 10.0 * HZ / chip->host_baud;
  }
  while (count--) chip->line[chip->line_in++] = *bytes++;
}

uint32_t chip_read(Chip *chip, uint8_t *bytes) {
  const uint32_t count = chip->sent_count;
  memcpy(bytes, chip->sent, count);
  chip->sent_count = 0;
  return count;
}

void chip_run(Chip *chip, uint64_t cycles, bool stop_at_packet) {
  avr_t *avr = chip->avr;
  Readings *readings = &chip->readings;
  const uint64_t end = avr->cycle + cycles;
  chip->packet_ended = false;
  while (avr->cycle < end && !(stop_at_packet && chip->packet_ended) && !readings->crashed) {
    const bool arriving = chip->line_in != chip->line_out;
    chip->wake_at = arriving && chip->next_byte_at < end ? chip->next_byte_at + 1 : end;
    const int state = avr_run(avr);
    readings->crashed = state == cpu_Crashed || state == cpu_Done;
    if (arriving && avr->cycle >= chip->next_byte_at) deliver_byte(chip);
    // With interrupts off, the stack pointer may be half written.
    const uint64_t stack = avr->ramend - (avr->data[R_SPL] | avr->data[R_SPH] << 8);
    if (avr->sreg[S_I] && stack > readings->stack_bytes) readings->stack_bytes = stack;
  }
  latch_if_quiet(chip);
  readings->cycle = avr->cycle;
}
