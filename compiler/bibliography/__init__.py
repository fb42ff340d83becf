"""Reference files to CSL items. Each format's reader is loaded when a file needs it."""
