//! Solves a position in which the bag is empty.
