// Packets to and from bytes: COBS between zeros, with a CRC-16 last. No hardware here.
#pragma once

#include <stdint.h>

void sendByte(uint8_t value);  // the sketch provides it

constexpr uint8_t MAX_PACKET_BYTES = 208;
constexpr uint8_t HEADER_BYTES = 3;
constexpr uint8_t CRC_BYTES = 2;

// CRC-16/GENIBUS, in 8-bit steps because an AVR shifts 16 bits slowly.
class Crc {
 public:
  __attribute__((always_inline)) void add(uint8_t value) {
    uint8_t mixed = high ^ value;
    mixed ^= mixed >> 4;
    high = low ^ uint8_t(mixed << 4) ^ uint8_t(mixed >> 3);
    low = mixed ^ uint8_t(mixed << 5);
  }

  void writeTo(uint8_t *two) const {
    two[0] = ~high;
    two[1] = ~low;
  }

  bool matches(const uint8_t *two) const {
    return two[0] == uint8_t(~high) && two[1] == uint8_t(~low);
  }

 private:
  uint8_t high = 0xFF, low = 0xFF;
};

inline Crc crcOf(const uint8_t *bytes, uint8_t count) {
  Crc crc;
  while (count--) crc.add(*bytes++);
  return crc;
}

// `packet` must have room for the CRC after its `size` bytes.
inline void sendPacket(uint8_t *packet, uint8_t size) {
  crcOf(packet, size).writeTo(packet + size);
  size += CRC_BYTES;
  sendByte(0);
  for (uint8_t start = 0; start <= size; start++) {
    uint8_t end = start;
    while (end < size && packet[end]) end++;
    sendByte(end - start + 1);
    while (start < end) sendByte(packet[start++]);
  }
  sendByte(0);
}

// No packet is long enough to need COBS's 255, so that code ends as too long like any other.
class PacketReader {
 public:
  // Returns the size of the valid packet that this byte completes, without its CRC, or else 0.
  uint8_t feed(uint8_t value) {
    if (value == 0) return finish();
    if (leftInBlock) {
      leftInBlock--;
      keep(value);
    } else {
      if (begun) keep(0);
      begun = true;
      leftInBlock = value - 1;
    }
    return 0;
  }

  const uint8_t *packet() const { return bytes; }

 private:
  void keep(uint8_t value) {
    if (size < MAX_PACKET_BYTES) {
      bytes[size++] = value;
    } else {
      tooLong = true;
    }
  }

  uint8_t finish() {
    const bool whole = !tooLong && !leftInBlock && size >= HEADER_BYTES + CRC_BYTES;
    const uint8_t content = size - CRC_BYTES;
    size = leftInBlock = 0;
    begun = tooLong = false;
    return whole && crcOf(bytes, content).matches(bytes + content) ? content : 0;
  }

  uint8_t size = 0;
  uint8_t leftInBlock = 0;
  bool begun = false;
  bool tooLong = false;
  uint8_t bytes[MAX_PACKET_BYTES] = {};
};
