//! Tries whether an agent is fit to play.
