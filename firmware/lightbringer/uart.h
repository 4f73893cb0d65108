// The serial port. Arduino's Serial will not do: the LED loop must be able to fill the ring too.
#pragma once

#include <Arduino.h>
#include <avr/sleep.h>

#include "chip.h"

namespace uart {

constexpr uint32_t BAUD = 250000;  // exact at 16 MHz

// Holds the largest packet, and the host sends one at a time. If it is lapped all the same, bytes
// go missing, which the CRC catches like any other damage.
static uint8_t ring[256];
static volatile uint8_t head;
static uint8_t tail;

inline void begin() {
  UCSR0A = _BV(U2X0);
  UBRR0 = F_CPU / 8 / BAUD - 1;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
}

inline bool available() { return head != tail; }

inline uint8_t read() {
  asm volatile("" ::: "memory");  // the ring changes behind the compiler's back
  return ring[tail++];
}

inline void write(uint8_t value) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = value;
}

// Until a byte arrives, or the core's Timer0 ticks, as it does every millisecond.
inline void sleepIfIdle() {
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_enable();
  cli();
  if (!available()) {
    asm volatile("sei\n sleep");  // no interrupt can come between these two
  }
  sei();
  sleep_disable();
}

}  // namespace uart

ISR(UART_RECEIVED_VECTOR) {
  const uint8_t head = uart::head;
  uart::ring[head] = UDR0;
  uart::head = head + 1;
}
