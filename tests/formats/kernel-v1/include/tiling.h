#pragma once

struct Tiling {
  unsigned char share;
  int steps[2];
};

int bonus();
