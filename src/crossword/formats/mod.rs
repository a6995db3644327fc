//! The files of other crossword programs.
