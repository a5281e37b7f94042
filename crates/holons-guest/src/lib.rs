//! The dances, commit and loader of MAP holons, over one storage trait.
