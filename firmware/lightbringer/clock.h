// Milliseconds from a free-running Timer1. millis() loses time while the LEDs are written.
#pragma once

#include <Arduino.h>

constexpr uint8_t TICK_US = 64;

class Clock {
 public:
  void begin() {
    TCCR1A = 0;
    TCCR1B = _BV(CS12) | _BV(CS10);  // 16 MHz / 1024
    lastTick = TCNT1;
  }

  // Wraps every 65 s. Must be called at least every 4 s.
  uint16_t nowMs() {
    const uint16_t tick = TCNT1;
    spareUs += uint32_t(uint16_t(tick - lastTick)) * TICK_US;
    lastTick = tick;
    for (; spareUs >= 1000; spareUs -= 1000) ms++;
    return ms;
  }

 private:
  uint32_t spareUs = 0;
  uint16_t lastTick = 0;
  uint16_t ms = 0;
};
