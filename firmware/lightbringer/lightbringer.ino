// The luxhw arena: 256 WS2812s and a 4x4 keypad on an Arduino Uno, Nano or Mega 2560.
// It knows pixels and keys, not games. The packets are described in docs/protocol.md.
//
//   A0        the matrix's DIN, through 330 ohms; join the matrix's ground to GND
//   D9 to D6  the keypad's rows, top to bottom (its pins 1 to 4)
//   D5 to D2  the keypad's columns, left to right (its pins 5 to 8)
//
// There is no watchdog: an old Nano's bootloader would loop on it for ever. The host cures a
// board that hangs by opening the port again, which resets it.

#include "chip.h"

#include "arena.h"
#include "clock.h"
#include "keys.h"
#include "leds.h"
#include "uart.h"

static Arena arena;
static Clock wallClock;
static Keys keys;

void sendByte(uint8_t value) { uart::write(value); }

void lightLeds(const uint8_t *bytes, uint16_t count) { leds::write(bytes, count); }

void setup() {
  wallClock.begin();
  uart::begin();
  leds::begin();
  keys.begin();
  arena.begin(CHIP_NAME, wallClock.nowMs());
}

void loop() {
  const uint16_t nowMs = wallClock.nowMs();
  arena.setKeys(keys.read(nowMs), nowMs);
  // One packet a pass at most, so that a stream of frames cannot starve the keypad.
  while (uart::available() && !arena.receive(uart::read(), nowMs)) {
  }
  arena.tick(nowMs);
  uart::sleepIfIdle();
}
