// The board's end of the link. No hardware here, so tests also build it for a PC.
#pragma once

#include <stdint.h>
#include <string.h>

#include "edges.h"
#include "packets.h"
#include "picture.h"

constexpr uint8_t PROTOCOL = 1;
constexpr uint8_t FIRMWARE_MAJOR = 1, FIRMWARE_MINOR = 0, FIRMWARE_PATCH = 1;
constexpr uint8_t MAX_NAME_BYTES = 16;

constexpr uint16_t SILENCE_MS = 3500;
constexpr uint16_t REPEAT_MS = 50;
constexpr uint16_t BEACON_MS = 500;

enum Kind : uint8_t {
  HELLO = 0x01,
  ACKNOWLEDGE = 0x02,
  GOODBYE = 0x03,
  CELLS = 0x10,
  PALETTE = 0x11,
  COLOURS = 0x12,
  IDENTITY = 0x41,
  REPORT = 0x42,
  SHOW = 0x80,
};

enum Outcome : uint8_t { DONE, STRANGER, REFUSED };

class Alarm {
 public:
  void set(uint16_t whenMs) {
    atMs = whenMs;
    armed = true;
  }
  void cancel() { armed = false; }
  bool due(uint16_t nowMs) const { return armed && int16_t(nowMs - atMs) >= 0; }

 private:
  uint16_t atMs = 0;
  bool armed = false;
};

class Arena {
 public:
  void begin(const char *boardName, uint16_t nowMs) {
    name = boardName;
    outcome = STRANGER;
    nextReport.set(nowMs);
    silence.set(nowMs + SILENCE_MS);
  }

  // Returns whether this byte completed a packet.
  bool receive(uint8_t value, uint16_t nowMs) {
    const uint8_t size = reader.feed(value);
    if (size) handle(reader.packet(), size, nowMs);
    return size;
  }

  // Presses with no host are dropped: played much later, they would only surprise.
  void setKeys(uint16_t down, uint16_t nowMs) {
    uint16_t moved = inSession() ? down ^ keysDown : 0;
    keysDown = down;
    for (uint8_t code = 0; moved; code++, moved >>= 1, down >>= 1) {
      if ((moved & 1) && edges.add(code, down & 1)) nextReport.set(nowMs);
    }
  }

  void tick(uint16_t nowMs) {
    if (silence.due(nowMs)) {
      endSession();
      if (clockProven) {
        picture.paintWaitingSign();
        picture.light();
      }
      nextReport.set(nowMs);
      silence.set(nowMs + SILENCE_MS);  // again, for a matrix whose power comes later
    }
    if (nextReport.due(nowMs)) report(nowMs);
  }

 private:
  void handle(const uint8_t *packet, uint8_t size, uint16_t nowMs) {
    const uint8_t kind = packet[0], heard = packet[2], *body = packet + HEADER_BYTES;
    sequence = packet[1];
    size -= HEADER_BYTES;
    // On a slow clock, any frame turns every LED full white, so none is sent until a valid packet
    // has proved the clock. HELLO is no proof: `luxhw flash` also tries it at slower baud rates.
    if (kind != HELLO && !clockProven) {
      clockProven = true;
      picture.light();  // dark, since the LEDs keep their last frame through a reset
    }
    if (kind == HELLO) {
      greet(heard, size >= 2 ? uint16_t(body[0]) << 8 | body[1] : 0, nowMs);
    } else if (kind == GOODBYE) {
      goDark(nowMs);
    } else if (inSession() && edges.forgetBefore(heard)) {
      obey(kind, body, size, nowMs);
    } else {
      endSession();
      report(nowMs);
    }
  }

  void greet(uint8_t heard, uint16_t hostSession, uint16_t nowMs) {
    const bool resumed = inSession() && hostSession == session && edges.forgetBefore(heard);
    if (!resumed) edges.restartAt(heard);
    session = hostSession;
    outcome = DONE;
    silence.set(nowMs + SILENCE_MS);
    nextReport.cancel();
    if (edges.count()) nextReport.set(nowMs);
    identify();
  }

  void obey(uint8_t kind, const uint8_t *body, uint8_t size, uint16_t nowMs) {
    hasServed = true;
    silence.set(nowMs + SILENCE_MS);
    const bool done = kind == ACKNOWLEDGE ? size == 0 : draw(kind, body, size);
    outcome = done ? DONE : REFUSED;
    report(nowMs);  // first, so that the next packet travels while the LEDs are written
    if (done && (kind & SHOW)) picture.light();
  }

  bool draw(uint8_t kind, const uint8_t *body, uint8_t size) {
    if (!(kind & SHOW)) return paint(kind, body, size);
    if (size < CRC_BYTES) return false;
    return paint(kind & ~SHOW, body + CRC_BYTES, size - CRC_BYTES) && picture.passes(body);
  }

  bool paint(uint8_t kind, const uint8_t *body, uint8_t size) {
    switch (kind) {
      case CELLS: return picture.paintCells(body, size);
      case PALETTE: return picture.paintPalette(body, size);
      case COLOURS: return picture.paintColours(body, size);
      default: return false;
    }
  }

  void goDark(uint16_t nowMs) {
    endSession();
    picture.clear();
    picture.light();
    report(nowMs);
    nextReport.cancel();
    silence.cancel();
  }

  bool inSession() const { return outcome != STRANGER; }

  void endSession() {
    outcome = STRANGER;
    edges.restartAt(edges.first());
  }

  void identify() {
    constexpr uint8_t FIXED_BYTES = 9;
    uint8_t packet[FIXED_BYTES + MAX_NAME_BYTES + CRC_BYTES] = {
        IDENTITY,      sequence,       PROTOCOL,       !hasServed,    PIXELS >> 8,
        PIXELS & 0xFF, FIRMWARE_MAJOR, FIRMWARE_MINOR, FIRMWARE_PATCH};
    const uint8_t nameSize = strnlen(name, MAX_NAME_BYTES);
    memcpy(packet + FIXED_BYTES, name, nameSize);
    sendPacket(packet, FIXED_BYTES + nameSize);
  }

  void report(uint16_t nowMs) {
    constexpr uint8_t FIXED_BYTES = 4;
    uint8_t packet[FIXED_BYTES + MAX_EDGES + CRC_BYTES] = {REPORT, sequence, outcome, edges.first()};
    memcpy(packet + FIXED_BYTES, edges.codes(), edges.count());
    sendPacket(packet, FIXED_BYTES + edges.count());
    if (!inSession()) {
      nextReport.set(nowMs + BEACON_MS);
    } else if (edges.count()) {
      nextReport.set(nowMs + REPEAT_MS);
    } else {
      nextReport.cancel();
    }
  }

  // All start as zero, which keeps a kilobyte of them out of the flash.
  const char *name = nullptr;
  uint16_t session = 0;
  uint16_t keysDown = 0;
  uint8_t sequence = 0;
  Outcome outcome = DONE;
  bool hasServed = false;
  bool clockProven = false;
  Alarm nextReport, silence;
  Edges edges;
  PacketReader reader;
  Picture picture;
};
