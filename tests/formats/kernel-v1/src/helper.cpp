int bonus() { return BONUS; }
