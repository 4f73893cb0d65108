// The pixels, three bytes each in the LEDs' own order, and the ways to paint them. No hardware here.
#pragma once

#include <stdint.h>
#include <string.h>

#include "packets.h"

void lightLeds(const uint8_t *bytes, uint16_t count);  // the sketch provides it

constexpr uint16_t PIXELS = 256;  // so that any byte is a cell's number
constexpr uint8_t MAX_PALETTE_COLOURS = 16;

// A painter returns false for a body that makes no sense, and may by then have painted part of it.
// That is never seen: nothing is lit until the whole picture passes the host's check.
class Picture {
 public:
  bool paintCells(const uint8_t *body, uint8_t size) {
    while (size) {
      if (size < 4 || body[3] > size - 4) return false;
      const uint8_t count = body[3];
      for (uint8_t i = 0; i < count; i++) paint(body[4 + i], body);
      body += 4 + count;
      size -= 4 + count;
    }
    return true;
  }

  bool paintPalette(const uint8_t *body, uint8_t size) {
    const uint8_t count = size ? body[0] : 0;
    if (count < 1 || count > MAX_PALETTE_COLOURS || size != 1 + count * 3 + PIXELS / 2) return false;
    const uint8_t *colours = body + 1, *pairs = colours + count * 3;
    for (uint8_t pair = 0; pair < PIXELS / 2; pair++) {
      const uint8_t first = pairs[pair] >> 4, second = pairs[pair] & 0x0F;
      if (first >= count || second >= count) return false;
      paint(pair * 2, colours + first * 3);
      paint(pair * 2 + 1, colours + second * 3);
    }
    return true;
  }

  bool paintColours(const uint8_t *body, uint8_t size) {
    if (size % 3 != 1 || body[0] * 3u + size - 1 > sizeof bytes) return false;
    memcpy(bytes + body[0] * 3, body + 1, size - 1);
    return true;
  }

  void clear() { memset(bytes, 0, sizeof bytes); }

  // A white ring in the middle looks the same however the matrix is turned, wired or coloured.
  void paintWaitingSign() {
    const uint8_t dimWhite[] = {6, 6, 6};
    const uint8_t ring[] = {103, 104, 118, 121, 134, 137, 151, 152};
    clear();
    for (uint8_t cell : ring) paint(cell, dimWhite);
  }

  bool passes(const uint8_t *check) const {
    Crc crc;
    for (const uint8_t *at = bytes + sizeof bytes; at != bytes;) crc.add(*--at);
    return crc.matches(check);
  }

  void light() const { lightLeds(bytes, sizeof bytes); }

 private:
  void paint(uint8_t cell, const uint8_t *colour) {
    uint8_t *pixel = bytes + cell * 3;
    pixel[0] = colour[0];
    pixel[1] = colour[1];
    pixel[2] = colour[2];
  }

  uint8_t bytes[PIXELS * 3] = {};
};
