package dev.dogear.run;

/** Why a pipeline is being looked at. */
enum Urge {
  /** A tick: only what is due, and only {@code stepsPerTick} steps of it. */
  TICK,
  /** Someone wants a run now, to its end. */
  START,
  /** Someone is waiting for the open run to end, and wants no other. */
  FINISH
}
