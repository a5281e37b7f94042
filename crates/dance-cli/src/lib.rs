//! The dance program: checks MAP schema packages and runs their cases.
