// Scans and debounces the keypad. A set of keys is 16 bits, row by row from the top left.
#pragma once

#include <Arduino.h>

constexpr uint8_t ROW_PINS[] = {9, 8, 7, 6};
constexpr uint8_t COLUMN_PINS[] = {5, 4, 3, 2};
constexpr uint8_t RELEASE_MS = 20;
constexpr uint8_t SETTLE_US = 10;

class Keys {
 public:
  void begin() {
    for (uint8_t pin : COLUMN_PINS) pinMode(pin, INPUT_PULLUP);
    down = scan();  // a key held through a reset is not a new press
  }

  // A key is down as soon as two scans running find it closed, which no spike of noise lasts for.
  // It is up once it has been open for RELEASE_MS, which no bounce lasts for.
  uint16_t read(uint16_t nowMs) {
    if (nowMs == scannedAtMs) return down;
    scannedAtMs = nowMs;
    uint16_t closed = scan();
    if (mayHaveGhost(closed)) closed &= down;
    down |= closed & closedBefore;
    closedBefore = closed;
    uint16_t key = 1;
    for (uint16_t &atMs : closedAtMs) {
      if (closed & key) atMs = nowMs;
      if (uint16_t(nowMs - atMs) >= RELEASE_MS) down &= ~key;
      key <<= 1;
    }
    return down;
  }

 private:
  // Rows at rest float, so that two keys in one column cannot short two outputs together.
  static uint16_t scan() {
    uint16_t closed = 0, key = 1;
    for (uint8_t row : ROW_PINS) {
      pinMode(row, OUTPUT);
      delayMicroseconds(SETTLE_US);
      for (uint8_t column : COLUMN_PINS) {
        if (digitalRead(column) == LOW) closed |= key;
        key <<= 1;
      }
      pinMode(row, INPUT);
    }
    return closed;
  }

  // A keypad has no diodes: three corners of a rectangle read as all four.
  static bool mayHaveGhost(uint16_t closed) {
    for (uint16_t upper = closed; upper; upper >>= 4) {
      for (uint16_t lower = upper >> 4; lower; lower >>= 4) {
        const uint8_t shared = upper & lower & 0x0F;
        if (shared & (shared - 1)) return true;
      }
    }
    return false;
  }

  uint16_t down = 0;
  uint16_t closedBefore = 0;
  uint16_t scannedAtMs = 0;
  uint16_t closedAtMs[16] = {};
};
