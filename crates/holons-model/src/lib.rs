//! Values, names, ids, errors, wire formats and Integrity rules of MAP holons.
