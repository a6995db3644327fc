//! The real programs, over real pipes, sockets and SQLite. One binary, so that it links once.

#![cfg(unix)]

mod agent_faults;
mod always_on;
mod check;
mod chess;
mod clocks;
mod commands;
mod course;
mod crashes;
mod crossword;
mod crossword_endgame;
mod crossword_files;
mod crossword_hall;
mod custom;
mod examples;
mod formats;
mod grades;
mod help;
mod hex;
mod hex_bots;
mod imports;
mod input;
mod interface;
mod limits;
mod local;
mod network;
mod open_table;
mod openings;
mod openspiel;
mod outages;
mod path;
mod protocol;
mod resuming;
mod sandbox;
mod scores;
mod seats;
mod shards;
mod steering;
mod stored;
mod support;
mod trust;
mod web;
