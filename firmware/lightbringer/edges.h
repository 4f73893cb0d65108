// Numbered key edges, kept in order until the host says that it has heard them. No hardware here.
#pragma once

#include <stdint.h>
#include <string.h>

constexpr uint8_t MAX_EDGES = 32;
constexpr uint8_t EDGE_DOWN = 0x80;

class Edges {
 public:
  uint8_t first() const { return firstNumber; }
  uint8_t count() const { return queued; }
  const uint8_t *codes() const { return queue; }

  // Returns whether the edge was queued. A press is taken only while there is room for it, for its
  // release and for the release of every other held key. Otherwise both its edges are left out.
  bool add(uint8_t code, bool down) {
    const uint16_t key = 1u << code;
    if (down ? queued + __builtin_popcount(held) + 2 > MAX_EDGES : !(held & key)) return false;
    held ^= key;
    queue[queued++] = down ? code | EDGE_DOWN : code;
    return true;
  }

  // Returns false if the host claims edges that never were.
  bool forgetBefore(uint8_t heard) {
    const uint8_t gone = heard - firstNumber;
    if (gone > queued) return false;
    queued -= gone;
    memmove(queue, queue + gone, queued);
    firstNumber = heard;
    return true;
  }

  void restartAt(uint8_t number) {
    firstNumber = number;
    queued = 0;
    held = 0;
  }

 private:
  uint16_t held = 0;
  uint8_t firstNumber = 0;
  uint8_t queued = 0;
  uint8_t queue[MAX_EDGES] = {};
};
