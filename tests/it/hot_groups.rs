//! Groups, chains and their members.
