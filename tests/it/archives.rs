//! Archives are read as the tools that unpack them do.
