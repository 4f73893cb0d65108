// Writes WS2812s by counting cycles. Interrupts are off for all 7.7 ms of it and the UART holds
// only three bytes, so the loop empties the UART itself, in cycles that it would otherwise waste.
#pragma once

#include <Arduino.h>

#include "chip.h"
#include "clock.h"
#include "uart.h"

#define WAIT_1 "nop\n"
#define WAIT_2 "rjmp .+0\n"
#define WAIT_4 WAIT_2 WAIT_2
#define WAIT_6 WAIT_4 WAIT_2

// A bit is 20 cycles, 1.25 us. The line rises at cycle 0, and falls at 6 for a zero (375 ns) or at
// 13 for a one (812 ns). `early` and `late` must each take exactly six cycles on every path.
#define SEND_BIT(bit, early, late) \
  "out %[port], %[high]\n"         \
  WAIT_4                           \
  "sbrs %[value], " #bit "\n"      \
  "out %[port], %[low]\n"          \
  early                            \
  "out %[port], %[low]\n"          \
  late

#define READ_UART                   \
  "lds %[status], %[statusAt]\n"    \
  "sbrc %[status], %[received]\n"   \
  "lds __tmp_reg__, %[dataAt]\n"    \
  WAIT_1

// Storing every time keeps the paths even. The byte counts only once the head has passed it.
#define STORE_AT_HEAD        \
  "movw r30, %[ring]\n"      \
  "add r30, %[head]\n"       \
  "adc r31, __zero_reg__\n"  \
  "st Z, __tmp_reg__\n"      \
  WAIT_1

#define MOVE_HEAD                  \
  "sbrc %[status], %[received]\n"  \
  "inc %[head]\n"                  \
  WAIT_4

#define LOAD_NEXT        \
  "ld %[value], X+\n"    \
  "sbiw %[count], 1\n"   \
  WAIT_2

#define LOOP_BACK  \
  WAIT_2           \
  WAIT_1           \
  "breq 2f\n"      \
  "rjmp 1b\n"

namespace leds {

constexpr uint16_t LATCH_US = 300;  // the newest WS2812s take 280 us of quiet as a frame's end

inline void begin() { pinMode(A0, OUTPUT); }

static void __attribute__((noinline)) write(const uint8_t *bytes, uint16_t count) {
  static uint16_t endedAtTick;
  while (uint16_t(TCNT1 - endedAtTick) <= LATCH_US / TICK_US + 1) {
  }
  cli();
  const uint8_t low = LED_PORT & ~1, high = low | 1;
  uint8_t value = *bytes++, head = uart::head, status;
  asm volatile(
      "1:\n"
      SEND_BIT(7, READ_UART, STORE_AT_HEAD)
      SEND_BIT(6, MOVE_HEAD, WAIT_6)
      SEND_BIT(5, WAIT_6, WAIT_6)
      SEND_BIT(4, WAIT_6, WAIT_6)
      SEND_BIT(3, WAIT_6, WAIT_6)
      SEND_BIT(2, WAIT_6, WAIT_6)
      SEND_BIT(1, WAIT_6, WAIT_6)
      SEND_BIT(0, LOAD_NEXT, LOOP_BACK)
      "2:\n"
      : [value] "+&r"(value), [count] "+&w"(count), "+&x"(bytes), [head] "+&r"(head),
        [status] "=&r"(status)
      : [port] "I"(_SFR_IO_ADDR(LED_PORT)), [high] "r"(high), [low] "r"(low),
        [ring] "r"(uart::ring), [statusAt] "n"(_SFR_MEM_ADDR(UCSR0A)),
        [dataAt] "n"(_SFR_MEM_ADDR(UDR0)), [received] "I"(RXC0)
      : "r30", "r31", "memory");
  uart::head = head;
  sei();
  endedAtTick = TCNT1;
}

}  // namespace leds
