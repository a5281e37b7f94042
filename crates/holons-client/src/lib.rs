//! The client runtime of MAP holons: commands, the trust channel and the JSON import parser.
